package vplan

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/slp"
)

// A BlockPlan is one candidate for the vector form of straight-line code.
type BlockPlan struct {
	Scalar   *ifconvert.Block
	Legality *legality.BlockResult
	Program  *slp.Program
	Target   *irbuild.Subtarget
}

// String returns the text of -print-vplan.
func (p *BlockPlan) String() string {
	out := &expr.Printer{}
	out.Printf("vplan:")
	out.Printf("  overlap check %s", p.Legality.Condition)
	p.Program.Print(out)
	return out.String()
}
