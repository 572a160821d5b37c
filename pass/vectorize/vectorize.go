// Package vectorize turns loops into loops over vectors, and packs straight-line code.
//
//	for i := range n {             for ; i+16 <= n; i += 16 {
//		sum += a[i]          =>        sums += a[i : i+16]
//	}                              }
//	                               sum += reduce(sums), and then the rest
//
// The work is done by the engine in internal/vectorizer. The original loop stays wherever
// the new code may need it: for a failed check for overlap, an early exit or a
// panic. A loop that cannot be proved safe, or would be no faster, is left alone.
package vectorize

import (
	"llopt/internal/llfile"
	"llopt/internal/vectorizer"
	"llopt/pass"
)

// Pass is the vectorize pass.
type Pass struct{ opts vectorizer.Options }

// New returns the pass. It sets opts.Kinds itself.
func New(opts vectorizer.Options) *Pass {
	opts.Kinds = vectorizer.Unpredicated | vectorizer.Predicated
	return &Pass{opts}
}

// IsCandidate reports whether f may have a loop, or a block to pack.
func (p *Pass) IsCandidate(f *llfile.Func) bool { return f.HasLoop() || vectorizer.MayHaveBlock(f) }

// NewVisitor returns the visitor that vectorizes the loops of f.
func (p *Pass) NewVisitor(f *pass.Func) pass.Visitor { return vectorizer.NewVisitor(f, p.opts) }
