package slp

import (
	"slices"

	"github.com/llir/llvm/ir/constant"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/narrow"
)

// Programs clamp in many ways, so no pattern is matched. The value under test is replaced with a variable
// of a known range, and the expression must simplify to the right result in each range.

// maxClampDepth is how many operations may lie between a clamp's result and its input.
const maxClampDepth = 5

type variableKey struct {
	t expr.Type
	r expr.Range
}

// getVariable returns a node of which nothing but its range is known.
func (l *lowering) getVariable(t expr.Type, r expr.Range) *expr.Node {
	key := variableKey{t, r}
	if l.variables[key] == nil {
		l.variables[key] = l.g.LiveIn(t, constant.NewUndef(irbuild.Type(t, irbuild.Scalar)))
		l.g.SetRange(l.variables[key], r)
	}
	return l.variables[key]
}

// matchSaturation takes a clamp of x or x >> k to the range of 8 or 16 bits.
func (l *lowering) matchSaturation(n *expr.Node, bits int) *expr.Node {
	if bits > 16 || n.Op != expr.Select && n.Op != expr.Or && n.Op != expr.And && !n.Op.IsMinMax() {
		return nil
	}
	g := l.g
	inputs, shifts := findClampCandidates(n, maxClampDepth)
	for _, x := range slices.Backward(inputs) {
		amounts := []int64{0}
		for _, shift := range shifts {
			if shift.Args[0] == x && shift.Args[1].Aux < 32 {
				amounts = append(amounts, shift.Args[1].Aux)
			}
		}
		for _, amount := range amounts {
			y := g.ByConst(expr.AShr, x, amount)
			r, inputBits := g.Range(y), 2*bits
			if !r.Fits(expr.SExt, inputBits) && !r.Fits(expr.ZExt, inputBits) {
				inputBits = 32
			}
			for _, extension := range narrow.Extensions {
				if x.Type.Bits > bits && r.Fits(expr.SExt, inputBits) && !r.Fits(extension, bits) && l.isClamp(n, x, amount, extension, bits) {
					return l.newSaturation(y, inputBits, extension, bits)
				}
			}
		}
	}
	return nil
}

var saturatingOperations = map[[2]expr.Op]string{
	{expr.Add, expr.ZExt}: "uadd.sat", {expr.Sub, expr.ZExt}: "usub.sat", {expr.Add, expr.SExt}: "sadd.sat", {expr.Sub, expr.SExt}: "ssub.sat",
}

// newSaturation clamps x, which fits inputBits with its sign, to the range of the extension.
func (l *lowering) newSaturation(x *expr.Node, inputBits int, extension expr.Op, bits int) *expr.Node {
	g := l.g
	if name := saturatingOperations[[2]expr.Op{x.Op, extension}]; name != "" && g.Range(x.Args[0]).Fits(extension, bits) && g.Range(x.Args[1]).Fits(extension, bits) && x.Type.Bits > bits+1 {
		return g.Intrinsic(name, expr.Int(bits), l.narrower.GetLowBits(x.Args[0], bits), l.narrower.GetLowBits(x.Args[1], bits))
	}
	return newPack(g, l.narrower.Resize(expr.SExt, x, inputBits), extension, bits)
}

// findClampCandidates returns the values near n that are compared with a constant, outermost first, and the right shifts.
func findClampCandidates(n *expr.Node, depth int) (inputs, shifts []*expr.Node) {
	level := []*expr.Node{n}
	for range depth {
		var next []*expr.Node
		for _, user := range level {
			if _, _, ok := matchRightShift(user); ok {
				shifts = append(shifts, user)
			}
			isTest := (user.Op.IsCompare() || user.Op.IsMinMax()) && slices.ContainsFunc(user.Args, func(arg *expr.Node) bool { return arg.Op == expr.Const })
			for _, arg := range user.Args {
				if isTest && !arg.IsInvariant() && !slices.Contains(inputs, arg) {
					inputs = append(inputs, arg)
				}
				if !arg.IsInvariant() && arg.Op != expr.Load && arg.Op != expr.Insert && arg.Op != expr.Add && !slices.Contains(next, arg) {
					next = append(next, arg)
				}
			}
		}
		level = next
	}
	return inputs, shifts
}

// isClamp proves that the low bits of n are those of x >> amount, saturated to the range of the extension.
func (l *lowering) isClamp(n, x *expr.Node, amount int64, extension expr.Op, bits int) bool {
	g, t, bounds, whole := l.g, expr.Int(bits), getBounds(extension, bits), l.g.Range(x)
	// The first and the last step may go either way.
	starts := []int64{whole.Lo, bounds.Lo << amount, (bounds.Lo + 1) << amount, bounds.Hi << amount, (bounds.Hi + 1) << amount}
	for i, start := range starts {
		r := expr.Range{Lo: max(start, whole.Lo), Hi: whole.Hi}
		if i+1 < len(starts) {
			r.Hi = min(r.Hi, starts[i+1]-1)
		}
		if r.Lo > r.Hi {
			continue
		}
		variable := l.getVariable(x.Type, r)
		result := l.evaluateWith(g.Cast(expr.Trunc, n, t), x, variable)
		isShifted := func(shift expr.Op) bool {
			return result == l.evaluateWith(g.Cast(expr.Trunc, g.ByConst(shift, variable, amount), t), variable, variable)
		}
		isUnclamped := isShifted(expr.AShr) || int(amount)+bits <= x.Type.Bits && isShifted(expr.LShr)
		if isCorrect := i <= 1 && result.Is(bounds.Lo) || i >= 3 && result.Is(bounds.Hi) || i >= 1 && i <= 3 && isUnclamped; !isCorrect {
			return false
		}
	}
	return true
}

// evaluateWith simplifies n for where x is the variable. The graph has moved any truncation of x into its operands.
func (l *lowering) evaluateWith(n, x, variable *expr.Node) *expr.Node {
	g, replacements := l.g, map[*expr.Node]*expr.Node{}
	oldest := x.ID
	for bits := x.Type.Bits; bits >= 8; bits /= 2 {
		if low := g.Cast(expr.Trunc, x, expr.Int(bits)); low.Op != expr.Const {
			replacements[low], oldest = g.Cast(expr.Trunc, variable, expr.Int(bits)), min(oldest, low.ID)
		}
	}
	return g.Rewriter(func(n *expr.Node, mapped expr.Mapping) *expr.Node {
		result := replacements[n]
		switch {
		case result != nil:
		case n.ID < oldest || n.Op == expr.Load || n.Op == expr.Insert:
			return n
		default:
			result = g.Rebuild(n, mapped)
		}
		if r := g.Range(result); result.Type.IsInt() && r.Lo == r.Hi {
			return g.Const(result.Type, r.Lo)
		}
		return result
	})(n)
}
