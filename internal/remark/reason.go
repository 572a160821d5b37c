package remark

import (
	"errors"
	"fmt"
)

// A Reason is an error that says why code was not transformed.
type Reason struct {
	Name   string // the remark's name
	format string
	args   []any // formatted late, since most reasons are never read
}

func (r *Reason) Error() string { return fmt.Sprintf(r.format, r.args...) }

// Reject returns a Reason.
func Reject(name, format string, args ...any) error { return &Reason{name, format, args} }

// GetName returns the name of a Reason, and "" for any other error.
func GetName(err error) string {
	if reason, ok := errors.AsType[*Reason](err); ok {
		return reason.Name
	}
	return ""
}
