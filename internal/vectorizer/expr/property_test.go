package expr

import (
	"fmt"
	"math/bits"
	"testing"
)

const (
	seeds         = 500
	pointsPerSeed = 8
)

// trial is one expression at one point where it is defined.
type trial struct {
	*generator
	at       point
	node     *Node
	expected int64 // the value of the expression as it was written
}

// forAll fails at the first trial for which the property returns an error.
func forAll(t *testing.T, property func(c trial) error) {
	t.Helper()
	t.Parallel()
	for seed := range uint64(seeds) {
		r := newGenerator(seed)
		for range pointsPerSeed {
			at := r.point()
			for _, s := range r.samples {
				if expected := at.eval(s.written); expected.defined {
					if err := property(trial{r, at, s.made, expected.value}); err != nil {
						t.Fatalf("seed %d: %v\nwritten: %s\nmade:    %s\nvalue:   %d at %s", seed, err, show(s.written), show(s.made), expected.value, r.showPoint(at))
					}
				}
			}
		}
	}
}

func (c trial) equals(what string, n *Node) error {
	if got := c.at.eval(n).value; got != c.expected || n.Type != c.node.Type {
		return fmt.Errorf("%s is %s, which gives %d", what, show(n), got)
	}
	return nil
}

func TestSimplifyingKeepsTheValue(t *testing.T) {
	forAll(t, func(c trial) error { return c.equals("the node", c.node) })
}

func TestCanonicalKeepsTheValue(t *testing.T) {
	canonical := map[*Graph]Mapping{}
	forAll(t, func(c trial) error {
		if canonical[c.g] == nil {
			canonical = map[*Graph]Mapping{c.g: c.g.Canonicalizer(false)}
		}
		return c.equals("the canonical form", canonical[c.g](c.node))
	})
}

func TestConstantsFoldToTheValue(t *testing.T) {
	forAll(t, func(c trial) error {
		constants := map[*Node]*Node{}
		for _, v := range c.variables {
			constants[v] = c.g.Const(v.Type, c.at[v].value)
		}
		folded := c.g.Replacer(constants)(c.node)
		if folded.Op != Const && len(Find(Intrinsic, folded)) == 0 {
			return fmt.Errorf("%s is not folded", show(folded))
		}
		return c.equals("the folded node", folded)
	})
}

func TestSumAddsUpToTheValue(t *testing.T) {
	forAll(t, func(c trial) error {
		sum := c.g.Sum(c.node)
		total := sum.Const
		for _, term := range sum.Terms {
			total += term.Factor * c.at.eval(term.Node).value
		}
		if total = c.node.Type.Wrap(total); total != c.expected {
			return fmt.Errorf("the terms add up to %d", total)
		}
		return c.equals("the node of its sum", c.g.FromSum(sum))
	})
}

func TestRangeHoldsTheValue(t *testing.T) {
	forAll(t, func(c trial) error {
		if r := c.g.Range(c.node); c.expected < r.Lo || c.expected > r.Hi {
			return fmt.Errorf("the range is %v", r)
		}
		if r, v := c.g.URange(c.node), int64(c.node.Type.Unsigned(c.expected)); v < r.Lo || v > r.Hi {
			return fmt.Errorf("the unsigned range is %v", r)
		}
		return nil
	})
}

func TestTrailingZerosAreZero(t *testing.T) {
	forAll(t, func(c trial) error {
		if zeros := c.g.TrailingZeros(c.node); zeros > min(bits.TrailingZeros64(uint64(c.expected)), c.node.Type.Bits) {
			return fmt.Errorf("it is said to end in %d zeros", zeros)
		}
		return nil
	})
}

func TestStepLeadsToTheNextIteration(t *testing.T) {
	for depth := range 2 {
		t.Run(fmt.Sprint("depth ", depth), func(t *testing.T) {
			moving := 0
			forAll(t, func(c trial) error {
				step, ok := c.g.Step(c.node, depth)
				if !ok {
					return nil
				}
				next := point{}
				for _, v := range c.variables {
					switch next[v] = c.at[v]; {
					case v == c.g.Iter(depth):
						next[v] = result{c.at[v].value + 1, true}
					case v.Op == Phi && depth == 0:
						next[v] = result{c.number(v.Type), true}
					}
				}
				gain := c.node.Type.Wrap(next.eval(c.node).value - c.expected)
				if gain != c.at.eval(step).value || gain != next.eval(step).value {
					return fmt.Errorf("it gains %d, but the step is %s", gain, show(step))
				}
				if gain != 0 {
					moving++
				}
				return nil
			})
			if moving < seeds {
				t.Errorf("only %d expressions had a step other than 0", moving)
			}
		})
	}
}

func TestConditionsSplitIntoTheirParts(t *testing.T) {
	forAll(t, func(c trial) error {
		if c.node.Type != Bool {
			return nil
		}
		all, some := int64(-1), int64(0)
		for _, part := range c.g.Conjuncts(c.node) {
			all &= c.at.eval(part).value
		}
		for _, part := range c.g.Disjuncts(c.node) {
			some |= c.at.eval(part).value
		}
		if all != c.expected || some != c.expected {
			return fmt.Errorf("its conjuncts give %d, and its disjuncts %d", all, some)
		}
		return nil
	})
}

func TestCanonicalIgnoresOrderAndGrouping(t *testing.T) {
	for _, op := range []Op{Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax, UAddSat} {
		for seed := range uint64(50) {
			r := newGenerator(seed)
			var group func(operands []*Node) *Node
			group = func(operands []*Node) *Node {
				if len(operands) == 1 {
					return operands[0]
				}
				r.Shuffle(len(operands), func(i, j int) { operands[i], operands[j] = operands[j], operands[i] })
				cut := 1 + r.IntN(len(operands)-1)
				return r.g.Binary(op, group(operands[:cut]), group(operands[cut:]))
			}
			var operands []*Node
			for i := range 5 {
				operands = append(operands, r.g.Phi(I32, 0, 100+i))
			}
			canonical := r.g.Canonicalizer(false)
			if a, b := group(operands), group(operands); canonical(a) != canonical(b) {
				t.Fatalf("%s and %s become %s and %s", show(a), show(b), show(canonical(a)), show(canonical(b)))
			}
		}
	}
}

// Random expressions seldom have the shapes that LLVM gives to indices, cursors and split trip counts.
func TestRulesForLLVMSpellings(t *testing.T) {
	for seed := range uint64(200) {
		r := newGenerator(seed)
		r.samples = nil
		leaf := r.variables[2]
		n, i := r.resize(sample{leaf, leaf}, I64), sample{r.g.Iter(0), r.g.Iter(0)}
		by := func(op Op, a sample, c int64) sample {
			if op.IsCompare() {
				return r.add(op, "", Bool, a, r.constant(I64, c))
			}
			return r.add(op, "", I64, a, r.constant(I64, c))
		}
		shift := 1 + r.Int64N(4)
		unroll := int64(1) << shift
		whole, rest := by(And, n, -unroll+pick[int64](r, 0, 0, 1)), by(And, n, unroll-1)
		r.add(Add, "", I64, whole, rest)
		by(Mul, by(LShr, whole, shift), unroll*pick[int64](r, 1, -1, 3))
		r.add(Select, "", I64, by(ULt, n, unroll), rest, pick(r, n, whole, by(And, n, r.number(I64))))
		r.add(Select, "", I64, by(Eq, rest, 0), whole, r.add(Add, "", I64, whole, rest))
		by(AShr, by(Add, by(Shl, r.add(Add, "", I64, i, n), 32), r.number(I64)<<pick(r, 0, 32)), 32)
		by(Or, by(Mul, i, unroll), r.Int64N(2*unroll))
		cursor := r.add(PtrAdd, "", Pointer, r.add(IntToPtr, "", Pointer, n), pick(r, i, rest))
		moved := r.add(PtrAdd, "", Pointer, cursor, pick(r, whole, r.constant(I64, r.number(I64))))
		r.add(PtrToInt, "", I64, r.add(Select, "", Pointer, by(ULt, i, unroll), moved, cursor))
		r.add(Select, "", I64, by(ULt, n, unroll), r.add(Add, "", I64, i, rest), i)
		for range 4 * pointsPerSeed {
			at := r.point()
			for _, s := range r.samples {
				if got, expected := at.eval(s.made), at.eval(s.written); got != expected {
					t.Fatalf("%s gives %d, but %s gives %d, at %s", show(s.written), expected.value, show(s.made), got.value, r.showPoint(at))
				}
			}
		}
	}
}
