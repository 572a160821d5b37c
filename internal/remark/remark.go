// Package remark says what the passes did and where: as text in clang's form
// ([Printer]), as LLVM's YAML ([WriteYAML]) and as totals ([Summarize]).
package remark

import "fmt"

// Kind is the outcome that a remark reports.
type Kind int

// The kinds of remark.
const (
	Passed   Kind = iota // the code was transformed
	Missed               // the code was left alone, and the message says why
	Analysis             // background to another remark
	Warning              // something went wrong; printed even if remarks are off
	Advice               // how to get faster code; printed even if remarks are off, and once
	Skipped              // a whole file or crate gets no vector passes, and the message says why
)

// A Remark is one statement about one location in the input.
type Remark struct {
	Kind     Kind
	Pass     string
	Name     string // a stable identifier for tools, such as "Vectorized"
	Function string // demangled
	Symbol   string // the function's name in the object file
	Block    string
	// Version is the suffix of the function's version that the remark is about, such as "avx2"; "" if it has none.
	// IsFallback says that the function has a better version. Only a build's YAML holds such a remark, for profiles.
	Version    string
	IsFallback bool

	// The user's own source position. File is empty without debug information.
	File         string
	Line, Column int
	// Origin names the source function that contains the position, which may be inlined into Function. It may be empty.
	Origin string
	Region Region
	// OmitsSource asks for no source line under the remark, as -fno-caret-diagnostics does.
	OmitsSource bool

	Message string

	// Loop marks a remark about a loop. A Passed one also gives the lanes in
	// a vector (times vscale if Scalable) and the vectors in an iteration.
	Loop              bool
	Width, Interleave int
	Scalable          bool
	// Start is where LLVM's remarks put the loop.
	Start Position
}

// GetVersionSymbol returns the symbol whose code r is about.
func (r Remark) GetVersionSymbol() string {
	if r.Version == "" {
		return r.Symbol
	}
	return r.Symbol + "." + r.Version
}

// HasLocation reports whether r has a source position.
func (r Remark) HasLocation() bool { return r.File != "" && r.Line > 0 }

// FormatLocation names where r applies: file:line:column, or else the function and block.
func (r Remark) FormatLocation() string {
	switch {
	case r.HasLocation() && r.Column > 0:
		return fmt.Sprintf("%s:%d:%d", r.File, r.Line, r.Column)
	case r.HasLocation():
		return fmt.Sprintf("%s:%d", r.File, r.Line)
	case r.Function == "":
		return "llopt"
	case r.Block == "":
		return r.Function
	}
	return r.Function + ", block " + r.Block
}
