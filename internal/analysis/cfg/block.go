package cfg

import (
	"iter"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// Succs returns the target of each edge out of b, in the order of branch
// weights. Unlike llir's Succs, it has no cache that could go stale.
func Succs(b *ir.Block) []*ir.Block {
	slots, _ := getTargetSlots(b.Term)
	succs := make([]*ir.Block, 0, len(slots))
	for _, slot := range slots {
		if s, ok := (*slot).(*ir.Block); ok && s != nil {
			succs = append(succs, s)
		}
	}
	return succs
}

// Retarget points every edge of t that leads to from at to instead.
// It does not touch phis.
func Retarget(t ir.Terminator, from, to *ir.Block) {
	slots, cached := getTargetSlots(t)
	for _, slot := range slots {
		if *slot == value.Value(from) {
			*slot = to
			*cached = nil
		}
	}
}

// RenamePred tells the phis of b that what came from one block now comes from another.
func RenamePred(b, from, to *ir.Block) {
	for _, phi := range Phis(b) {
		for _, inc := range phi.Incs {
			if inc.Pred == value.Value(from) {
				inc.Pred = to
			}
		}
	}
}

// getTargetSlots returns the slots of t that may hold a block, and llir's cache of them.
func getTargetSlots(t ir.Terminator) (slots []*value.Value, cached *[]*ir.Block) {
	appendAll := func(list []value.Value) {
		for i := range list {
			slots = append(slots, &list[i])
		}
	}
	switch t := t.(type) {
	case *ir.TermBr:
		return []*value.Value{&t.Target}, &t.Successors
	case *ir.TermCondBr:
		return []*value.Value{&t.TargetTrue, &t.TargetFalse}, &t.Successors
	case *ir.TermSwitch:
		slots = append(slots, &t.TargetDefault)
		for _, c := range t.Cases {
			slots = append(slots, &c.Target)
		}
		return slots, &t.Successors
	case *ir.TermInvoke:
		return []*value.Value{&t.NormalRetTarget, &t.ExceptionRetTarget}, &t.Successors
	case *ir.TermIndirectBr:
		appendAll(t.ValidTargets)
		return slots, &t.Successors
	case *ir.TermCallBr:
		slots = append(slots, &t.NormalRetTarget)
		appendAll(t.OtherRetTargets)
		return slots, &t.Successors
	case *ir.TermCatchSwitch:
		appendAll(t.Handlers)
		return append(slots, &t.DefaultUnwindTarget), &t.Successors
	case *ir.TermCatchRet:
		return []*value.Value{&t.Target}, &t.Successors
	case *ir.TermCleanupRet:
		return []*value.Value{&t.UnwindTarget}, &t.Successors
	}
	return nil, nil
}

// Phis returns the phis at the top of b.
func Phis(b *ir.Block) []*ir.InstPhi {
	var phis []*ir.InstPhi
	for _, inst := range b.Insts {
		phi, ok := inst.(*ir.InstPhi)
		if !ok {
			break
		}
		phis = append(phis, phi)
	}
	return phis
}

// Incoming returns what phi takes when control comes from the given block,
// or nil if it has no entry for that block.
func Incoming(phi *ir.InstPhi, from *ir.Block) value.Value {
	for _, inc := range phi.Incs {
		if inc.Pred == value.Value(from) {
			return inc.X
		}
	}
	return nil
}

// Instructions iterates over the instructions of b and then its terminator.
func Instructions(b *ir.Block) iter.Seq[value.User] {
	return func(yield func(value.User) bool) {
		for _, inst := range b.Insts {
			if !yield(inst) {
				return
			}
		}
		if b.Term != nil {
			yield(b.Term)
		}
	}
}

// IsRedirectable reports whether a block can be put on each edge that leaves b.
func IsRedirectable(b *ir.Block) bool {
	switch b.Term.(type) {
	case *ir.TermBr, *ir.TermCondBr, *ir.TermSwitch:
		return true
	}
	return false
}

// GetBranchCondition returns what term branches on, or nil.
func GetBranchCondition(term ir.Terminator) value.Value {
	switch term := term.(type) {
	case *ir.TermCondBr:
		return term.Cond
	case *ir.TermSwitch:
		return term.X
	}
	return nil
}
