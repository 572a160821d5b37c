package llfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Limits of the input. Each is far above what compilers write, and keeps time, memory and stack in proportion.
const (
	MaxSize    = 1 << 30 // bytes in a module
	MaxNesting = 2000    // brackets inside brackets, and named types inside named types
)

// ErrUnsupported marks valid IR that this package cannot hold. Such a function has to stay as it is.
var ErrUnsupported = errors.New("unsupported construct")

// Error reports input that is not valid IR, or, if it wraps ErrUnsupported, that cannot be held.
type Error struct {
	File    string
	Line    int // 0 if the cause is the whole file
	Message string

	offset      int
	unsupported bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: error: %s", e.File, e.Message)
	}
	return fmt.Sprintf("%s:%d: error: %s", e.File, e.Line, e.Message)
}

// Is lets errors.Is find ErrUnsupported.
func (e *Error) Is(target error) bool { return e.unsupported && target == ErrUnsupported }

// fail abandons reading. Module.try turns the panic into an error, which spares every step of the
// recursive descent an error result.
func fail(offset int, format string, args ...any) {
	panic(&Error{offset: offset, Message: fmt.Sprintf(format, args...)})
}

// failUnsupported abandons reading something that may well be valid.
func failUnsupported(offset int, format string, args ...any) {
	panic(&Error{offset: offset, Message: fmt.Sprintf(format, args...), unsupported: true})
}

// try runs read and returns the error that it failed with.
func (m *Module) try(read func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			located := *r
			located.File, located.Line = m.Name, m.findLine(r.offset)
			// What looks wrong in a later version's text is more likely new syntax.
			located.unsupported = r.unsupported || m.Version > NewestVersion
			err = &located
		default:
			panic(r)
		}
	}()
	read()
	return nil
}

func (m *Module) findLine(offset int) int {
	line, _ := slices.BinarySearch(m.lineStarts(), offset+1)
	return line
}

func findLineStarts(src string) []int {
	starts := []int{0}
	for line := range strings.Lines(src) {
		if next := starts[len(starts)-1] + len(line); next < len(src) {
			starts = append(starts, next)
		}
	}
	return starts
}

// shortenText shortens input text for a message.
func shortenText(text string) string {
	const most = 80
	if len(text) > 4*most {
		text = text[:4*most]
	}
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > most {
		text = text[:most] + "..."
	}
	return strings.ToValidUTF8(text, "?")
}

// TooLarge returns the error for a file of more than MaxSize bytes.
func TooLarge(name string) error {
	return &Error{File: name, Message: fmt.Sprintf("the file is larger than the limit of %d GiB", MaxSize>>30)}
}
