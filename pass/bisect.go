package pass

import (
	"fmt"

	"llopt/internal/llfile"
)

// A Bisector lets only the first transformations happen. Several runs of pipelines may share one, in sequence.
type Bisector struct {
	Limit int
	count int
}

// ShouldTransform reports whether the next transformation may happen. A pass asks before each one.
// subject is the kind of thing that it would change, such as "loop".
func (f *Func) ShouldTransform(subject string, where llfile.Location) bool {
	b := f.pipeline.Bisector
	if b == nil {
		return true
	}
	b.count++
	verb := "applying"
	if b.count > b.Limit {
		verb = "skipping"
	}
	location := f.Module.Name
	if where.File != "" {
		location = fmt.Sprintf("%s:%d", where.File, where.Line)
	}
	owner := f
	if f.job != nil && f.job.copyOwner != nil { // a copy's own dump is lost unless it is the best version
		owner = f.job.copyOwner
	}
	owner.dump = fmt.Appendf(owner.dump, "llopt: bisect: %s (%d) %s on a %s in %q at %q\n", verb, b.count, f.pass, subject, f.SourceName(), location)
	return b.count <= b.Limit
}
