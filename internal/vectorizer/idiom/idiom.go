// Package idiom finds loops whose iterations depend on each other, but whose result another algorithm computes in vectors.
//
// Each kind has a quick test on the loop's instructions, and a matcher that proves on the canonical loop that the
// algorithm gives the same result. A matcher changes nothing: it returns a codegen.Replacement.
package idiom

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/cfg"
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/ifconvert"
)

type (
	value  = irbuild.Value
	writer = codegen.ReplacementWriter
)

// A Match is the replacement of a loop, with what remarks and multiversioning need to know of it.
type Match struct {
	codegen.Replacement
	// Description names the kind and the algorithm. Details, which may be "", follow it in the remark.
	Description, Details string
	// Width is the number of iterations that one vector holds, or 0 if the algorithm is scalar.
	Width int
	// Speedup is the estimate for a long run. Write is nil if no algorithm gains on this target.
	Speedup float64
	// UsesCarrylessMultiply says that a target with that instruction, or a wider one, would be faster.
	UsesCarrylessMultiply bool
}

// A Kind is one family of loops.
type Kind struct {
	// MayMatch reads only the instructions, and is false for nearly all loops of other kinds.
	MayMatch func(loop *cfg.Loop) bool
	match    func(m *matcher) *Match
	// allowsExits says that match handles exits that depend on data.
	allowsExits bool
}

// Kinds lists every kind, in the order in which they are tried.
var Kinds = []Kind{
	{MayMatch: mayBeCRC, match: (*matcher).matchCRC},
	{MayMatch: mayBeCRC, match: (*matcher).matchBraids},
	{MayMatch: mayBeCRC, match: (*matcher).matchTableCRC},
	{MayMatch: mayBeRecursiveFilter, match: (*matcher).matchRecursiveFilter},
	{MayMatch: mayBeRatioSearch, match: (*matcher).matchRatioSearch},
	{MayMatch: mayRepeatConversion, match: (*matcher).matchRepeatedConversion},
	{MayMatch: mayBeCopy, match: (*matcher).matchCopy},
	{MayMatch: mayBeCopy, match: (*matcher).matchPatternFill},
	{MayMatch: mayUpdateBitmap, match: (*matcher).matchBitmapUpdate},
	{MayMatch: mayBeHistogram, match: (*matcher).matchHistogram, allowsExits: true},
}

type matcher struct {
	*canonicalize.Loop
	source *ifconvert.Function
	target *irbuild.Subtarget
}

// Match returns the replacement of l for a target with fixed vectors, or nil.
func (k Kind) Match(source *ifconvert.Function, l *canonicalize.Loop, target *irbuild.Subtarget) *Match {
	if len(l.UncountableExits()) > 0 && !k.allowsExits || l.InactiveFrom != nil {
		return nil
	}
	match := k.match(&matcher{l, source, target})
	if match == nil || match.Condition.IsFalse() || l.Graph.All(match.Loop.Preconditions...).IsFalse() {
		return nil
	}
	match.Target = target
	return match
}

// newUnprofitableMatch returns the match of a loop that this target runs best as it is. Unlike no match at
// all, it gives the loop an outcome, without which multiversioning would not try a target that gains.
func (m *matcher) newUnprofitableMatch() *Match {
	return &Match{Loop: m.Loop, Condition: m.Graph.True(), Speedup: 1}
}

// hasIterations returns TripCount >= count.
func (m *matcher) hasIterations(count int64) *expr.Node {
	return m.Graph.Not(m.Graph.ByConst(expr.ULt, m.TripCount, count))
}

// getFirstValue returns the index-only node n in the first iteration.
func (m *matcher) getFirstValue(n *expr.Node) *expr.Node { return m.Graph.At(n, 0, m.Graph.Index(0)) }

// isConsecutive reports whether each iteration's address is size bytes after that of the previous one.
func (m *matcher) isConsecutive(address *expr.Node, size int64) bool {
	step, ok := m.Graph.ConstStep(address, 0)
	return ok && step == size && m.getFirstValue(address).IsInvariant()
}

// listUpdatedAddresses returns the addresses that the loop loads and then stores to.
func listUpdatedAddresses(loop *cfg.Loop) (updated []value) {
	var loaded []value
	for inst := range loop.Each[ir.Instruction]() {
		switch inst := inst.(type) {
		case *ir.InstLoad:
			loaded = append(loaded, inst.Src)
		case *ir.InstStore:
			if slices.Contains(loaded, inst.Dst) {
				updated = append(updated, inst.Dst)
			}
		}
	}
	return updated
}

// getAddress returns the unaligned memory at offset bytes from pointer.
func getAddress(w *writer, pointer, offset value) irbuild.Memory {
	return irbuild.Memory{Pointer: w.Binary(expr.PtrAdd, pointer, offset), Align: 1}
}

func loadBytes(w *writer, from irbuild.Memory, count int) value {
	return w.Load(expr.I8, irbuild.Fixed(count), from, nil)
}

// shuffleBytes returns table[indices[lane]] for 16 lanes, and 0 for a negative index. No index may be above 15.
func shuffleBytes(w *writer, table, indices value) value {
	return w.Intrinsic(w.Target.GetIntrinsic(irbuild.ShuffleBytes, 128), table.Type(), table, indices)
}

// addLaneNumbers returns 16 bytes that count up from the 64-bit first.
func addLaneNumbers(w *writer, first value) value {
	vf := irbuild.Fixed(16)
	return w.Add(w.Splat(w.Cast(expr.Trunc, first, expr.I8), vf), w.StepVector(expr.I8, vf, 0))
}
