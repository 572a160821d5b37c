package recurrence

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// groupMatchers find the kinds that take in other values beside c. They go first, so that those are still free.
var groupMatchers = []func(m *matcher, c expr.Carried) []Recurrence{
	(*matcher).matchCycle,
	(*matcher).matchKeyedSelection,
	(*matcher).matchSumOfSums,
}

// matchers are tried in order on each remaining value. The last accepts any.
var matchers = []func(m *matcher, c expr.Carried) Recurrence{
	(*matcher).matchFirstOrder,
	(*matcher).matchSkipCount,
	(*matcher).matchCompressIndex,
	(*matcher).matchModularSum,
	(*matcher).matchModularHash,
	(*matcher).matchCappedSum,
	(*matcher).matchSaturatingSum,
	(*matcher).matchBitPacking,
	(*matcher).matchFindLast,
	(*matcher).matchLinear,
	(*matcher).matchReduction,
	(*matcher).matchClamp,
	(*matcher).matchScalarized,
}

// Options say what the classification may assume.
type Options struct {
	Reassociate bool // float arithmetic may be reassociated
	Target      *irbuild.Subtarget
}

type matcher struct {
	*canonicalize.Loop
	Options
	found Set
}

// Find classifies every loop-carried value.
func Find(l *canonicalize.Loop, opts Options) (Set, error) {
	m := &matcher{Loop: l, Options: opts}
	for _, match := range append(slices.Clip(groupMatchers), (*matcher).matchSingle) {
		for i := 0; i < len(l.Carried); i++ {
			if m.found.Find(l.Carried[i].Phi) != nil {
				continue
			}
			if group := match(m, l.Carried[i]); group != nil {
				m.found, i = append(m.found, group...), -1
			}
		}
	}
	for _, r := range m.found {
		if s, ok := r.(*scalarized); ok && s.entersInnerLoop() {
			return m.found, remark.Reject("Recurrence", "an inner loop continues from the result of the previous iteration")
		}
	}
	return m.found, nil
}

// NeedsReassociation reports whether some of the loop's recurrences are sequential, and permission
// to reassociate would make all of them parallel.
func NeedsReassociation(l *canonicalize.Loop, found Set, opts Options) bool {
	isSequential := func(t Traits) bool { return t.IsSequential }
	if opts.Reassociate || !found.Any(isSequential) {
		return false
	}
	opts.Reassociate = true
	reassociated, err := Find(l, opts)
	return err == nil && !reassociated.Any(isSequential)
}

func (m *matcher) matchSingle(c expr.Carried) []Recurrence {
	for _, match := range matchers {
		if r := match(m, c); r != nil {
			return []Recurrence{r}
		}
	}
	return nil
}

// isReadOutside reports whether anything in the loop but the group reads one of its values.
func (m *matcher) isReadOutside(group ...expr.Carried) bool {
	rest := m.Clone()
	rest.Carried = slices.DeleteFunc(rest.Carried, func(c expr.Carried) bool { return slices.Contains(group, c) })
	return slices.ContainsFunc(rest.Roots(), expr.DependsOn(getPhis(group)...))
}

// matchLinear takes s = s * a + x, and picks the kind from a, the type and the readers of s.
func (m *matcher) matchLinear(c expr.Carried) Recurrence {
	t := c.Phi.Type
	if t == expr.Bool || t == expr.Pointer {
		return nil
	}
	linear := newLinearMatcher(m.Graph, c.Phi)
	form, ok := linear.split(c.Next)
	if !ok {
		return nil
	}
	input, factor, add := form.offset, form.factor, &expr.Node{Op: linear.add, Type: t}
	if factor == linear.one {
		factor = nil
	}
	isVarying := factor != nil && !factor.IsInvariant()
	switch {
	case t.IsFloat() && factor != nil && (isVarying || input == linear.zero), isVarying && input.Is(0):
		return nil // a product
	case t.IsFloat() && !m.Reassociate && !linear.reassociates:
		if factor != nil || form.roundings > 1 || linear.fused && m.Target.FusesMulAdd || m.isReadOutside(c) {
			return nil
		}
		return &orderedReduction{newBase(c), input}
	case isVarying || m.isReadOutside(c):
		return m.newScan(c, add, input, factor)
	case factor != nil:
		return &polynomial{newBase(c), add, input, factor}
	case t.IsFloat():
		return &reduction{base: newBase(c), combine: add, update: c.Next}
	}
	return &sum{base: newBase(c), input: input}
}
