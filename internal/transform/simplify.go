package transform

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// maxRounds bounds the simplification. One rewrite can expose another, but real code settles in two or three rounds.
const maxRounds = 4

// Simplify folds constants and trivial phis, turns the phis of && and || into
// branches, merges straight lines and drops dead code. It keeps loop metadata,
// and reports whether anything changed.
func Simplify(f *llfile.Func, g *cfg.Graph) bool {
	for round := range maxRounds {
		changed := Propagate(f, g, nil, nil).Apply()
		changed = RemoveTrivialPhis(g) || changed
		changed = g.RemoveDeadInsts() || changed
		changed = MergeBlocks(f, g) || changed
		if !threadConditions(g) {
			return changed || round > 0
		}
	}
	return true
}

// RemoveTrivialPhis replaces each phi that can only have one value by that
// value, and reports whether there were any. Unreachable blocks must be gone.
//
//	%x = phi [%a, %entry], [%x, %latch]   =>   %a
func RemoveTrivialPhis(g *cfg.Graph) bool {
	with := map[value.Value]value.Value{}
	var work []*ir.InstPhi
	for _, b := range g.RPO() {
		work = append(work, cfg.Phis(b)...)
	}
	// A phi that stays has two different inputs, and is worth another look only when one of them goes.
	waiting := map[value.Value][]*ir.InstPhi{}
	scanned := map[*ir.InstPhi]phiScan{}
	for ; len(work) > 0; work = work[1:] {
		phi := work[0]
		if with[phi] != nil {
			continue
		}
		scan := scanned[phi]
		if other := scan.advance(phi, with); other != nil {
			scanned[phi] = scan
			waiting[scan.only] = append(waiting[scan.only], phi)
			waiting[other] = append(waiting[other], phi)
		} else if scan.only != nil {
			with[phi] = scan.only
			work = append(work, waiting[phi]...)
		}
	}
	g.Substitute(with)
	return len(with) > 0
}

// phiScan says that a phi's first entries are all one value, or the phi itself.
type phiScan struct {
	entries int
	only    value.Value
}

// advance extends s as far as it holds, and returns the value that stops it, if any.
func (s *phiScan) advance(phi *ir.InstPhi, with map[value.Value]value.Value) value.Value {
	if s.only = cfg.Resolve(with, s.only); s.only == value.Value(phi) {
		s.only = nil
	}
	for ; s.entries < len(phi.Incs); s.entries++ {
		switch x := cfg.Resolve(with, phi.Incs[s.entries].X); {
		case x == value.Value(phi):
		case s.only == nil:
			s.only = x
		case x != s.only:
			return x
		}
	}
	return nil
}

// MergeBlocks appends to each block the successor that only it leads to, and
// reports whether there were any. Trivial phis must be gone.
//
//	a: A; br label %b   b: B   =>   a: A; B
func MergeBlocks(f *llfile.Func, g *cfg.Graph) bool {
	mergedInto := map[*ir.Block]*ir.Block{}
	for _, b := range g.RPO() {
		for mergedInto[b] == nil {
			br, ok := b.Term.(*ir.TermBr)
			if !ok {
				break
			}
			next := br.Target.(*ir.Block)
			if len(g.Preds(next)) != 1 || len(cfg.Phis(next)) > 0 || f.IsAddressTaken(next) {
				break
			}
			b.Insts, b.Term = append(b.Insts, next.Insts...), next.Term
			mergedInto[next] = b
		}
	}
	if len(mergedInto) == 0 {
		return false
	}
	body := g.Body()
	body.Blocks = slices.DeleteFunc(body.Blocks, func(b *ir.Block) bool { return mergedInto[b] != nil })
	for _, b := range body.Blocks {
		for _, phi := range cfg.Phis(b) {
			for _, inc := range phi.Incs {
				if into := mergedInto[inc.Pred.(*ir.Block)]; into != nil {
					inc.Pred = into
				}
			}
		}
	}
	g.Invalidate()
	return true
}
