// Package driver puts llopt's passes inside the builds of clang and cargo.
//
// The passes run at two extension points of LLVM's own pipeline:
//
//	front end ─ expect, deadbb ─ inliner, simplification ─ vector passes ─ LLVM's vectorizers ─ back end
//
// Clang runs the user's command as it is, and dumps its IR at both points. If no pass changes
// the module, that run goes on, so the output is the one that clang writes. Otherwise a new run
// resumes from the changed module. rustc stops at the second point, and clang does the rest.
package driver

import (
	"context"
	"io"

	"llopt/internal/remark"
)

// An ExtensionPoint is a position in LLVM's pipeline at which some of llopt's passes belong.
type ExtensionPoint int

// The extension points, as a set.
const (
	BeforeInlining   ExtensionPoint = 1 << iota // expect and deadbb
	BeforeVectorizer                            // calls are inlined, and loops are canonical but still scalar
)

// A Request is a module in text form, and its position in a build.
type Request struct {
	Name        string
	IR          []byte
	LLVMVersion int // of the clang that printed IR, whatever the module says of its front end; 0 if unknown
	Point       ExtensionPoint
	// HasHints says that the module may hold a hint. Without one, only inlining can make dead code costly.
	HasHints              bool
	LLVMVectorizerFollows bool
	// HasVectorLibrary says that LLVM vectorizes math functions with a library.
	HasVectorLibrary bool
	// RestrictsTarget says that a flag which leaves no trace in the IR rules out versions for other processors.
	RestrictsTarget bool
}

// A Result is what the passes made of a Request.
type Result struct {
	IR      []byte // nil if the module is unchanged
	Remarks []remark.Remark
}

// Config connects the driver to the passes and to the user's flags.
type Config struct {
	Optimize func(Request) (Result, error)
	// Report shows the remarks of one output file. An error fails the build.
	Report func(output string, remarks []remark.Remark, stderr io.Writer) error
	// NeedsRemarks makes the compiler keep source positions.
	NeedsRemarks bool
	// Strict makes a failure of llopt fail the build, where it would otherwise
	// give a warning and the compiler's own code.
	Strict bool
	// EnvironmentFlags is the text of LLOPT_FLAGS, which build caches must take into their keys.
	EnvironmentFlags string
}

// runPasses is Optimize, abandoned at once when the build is interrupted.
func (c *Config) runPasses(ctx context.Context, request Request) (Result, error) {
	return await(ctx, func() (Result, error) { return c.Optimize(request) })
}

const fallbackWarning = "compiled without llopt, which failed: %v"

// newSkipRemark says why a file or a crate gets no vector passes.
func newSkipRemark(name, reason string) remark.Remark {
	return remark.Remark{Kind: remark.Skipped, Name: "Skipped", Message: name + ": not vectorized by llopt: " + reason}
}
