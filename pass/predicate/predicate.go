// Package predicate turns control flow into masks.
//
//	for i := range 4 {                 mask := activeLanes(base, 14)
//		if base+i < 14 {         =>    maskedStore(b[base:], maskedLoad(a[base:], mask)+1, mask)
//			b[base+i] = a[base+i] + 1
//		}
//	}
//
// It does the same to the scalar loop that finishes a vector loop, LLVM's or
// llopt's. The work is done by the engine in internal/vectorizer.
package predicate

import (
	"llopt/internal/llfile"
	"llopt/internal/vectorizer"
	"llopt/internal/vectorizer/vplan"
	"llopt/pass"
)

// Pass is the predicate pass.
type Pass struct{ opts vectorizer.Options }

// New returns the pass. It sets opts.Kinds itself. After vectorize, with the same options, only epilogues are left.
func New(opts vectorizer.Options, afterVectorize bool) *Pass {
	if opts.Kinds = vectorizer.Epilogues; !afterVectorize {
		opts.Kinds |= vectorizer.Predicated
	}
	return &Pass{opts}
}

// IsCandidate reports whether f may have a loop, and masks are allowed.
func (p *Pass) IsCandidate(f *llfile.Func) bool {
	return p.opts.Masking != vplan.MaskOff && f.HasLoop()
}

// NewVisitor returns the visitor that masks the predicated loops and the epilogues of f.
func (p *Pass) NewVisitor(f *pass.Func) pass.Visitor { return vectorizer.NewVisitor(f, p.opts) }
