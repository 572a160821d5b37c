package planner

import (
	"errors"
	"fmt"
	"testing"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
	"llopt/test/looptest"
)

const each = "for (long i = 0; i < n; i++) "

// A choice is the result of Choose for a legal loop.
type choice struct {
	*Candidate
	source string
	err    error
}

// chooseAll plans the loop of each function body for x86-64-v3.
func chooseAll(t *testing.T, sources ...string) (choices []choice) {
	t.Helper()
	for i, l := range looptest.Compile(t, sources...) {
		legal, err := legality.Analyze(l.Func, l.Loop, legality.Options{Target: l.Target})
		requireSuccess(t, err)
		c, err := Choose(legal, cost.Model{Func: l.Func, CFG: l.CFG, Target: l.Target}, vplan.Options{})
		choices = append(choices, choice{c, sources[i], err})
	}
	return choices
}

func mustChoose(t *testing.T, source string) *Candidate {
	t.Helper()
	c := chooseAll(t, source)[0]
	requireSuccess(t, c.err)
	return c.Candidate
}

func requireSuccess(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestShortDependenceDistanceIsPenalized(t *testing.T) {
	var sources []string
	for _, distance := range []int{9, 11, 64, 65, 1024} {
		sources = append(sources, fmt.Sprintf(each+"out[i + %d] = out[i] + a[i]", distance))
	}
	choices := chooseAll(t, sources...)
	for _, c := range choices[:2] {
		if name := remark.GetName(c.err); name != "Dependence" {
			t.Errorf("%s: the reason is %q, expected Dependence", c.source, name)
		}
	}
	for _, c := range choices[2:] {
		requireSuccess(t, c.err)
	}
	if aligned, straddling, distant := choices[2], choices[3], choices[4]; straddling.Cycles <= aligned.Cycles || aligned.Cycles < distant.Cycles {
		t.Errorf("the distances 65, 64 and 1024 take %g, %g and %g cycles, expected a descending order", straddling.Cycles, aligned.Cycles, distant.Cycles)
	}
}

// With a guard, vector code gains from a rare condition as the input does.
func TestBranchWeightsChangeCycles(t *testing.T) {
	const source = each + "{ int v = a[i]; if (__builtin_expect(v > k, %d)) v = b[i] / v; out[i] = v; }"
	choices := chooseAll(t, fmt.Sprintf(source, 0), fmt.Sprintf(source, 1))
	rare, common := choices[0], choices[1]
	requireSuccess(t, rare.err)
	requireSuccess(t, common.err)
	if len(rare.Guards) == 0 || 2*rare.ScalarCycles > common.ScalarCycles || 2*rare.Cycles > common.Cycles {
		t.Errorf("a rare division takes %g scalar and %g vector cycles with %d guarded nodes, expected at most half of a common one's %g and %g",
			rare.ScalarCycles, rare.Cycles, len(rare.Guards), common.ScalarCycles, common.Cycles)
	}
}

func TestAccumulatorsLimitInterleaving(t *testing.T) {
	const eightSums = "int s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0;" + each +
		"{ int v = a[i]; s0 += v; s1 ^= v; s2 |= v; s3 += v >> 1; s4 ^= v >> 2; s5 |= v >> 3; s6 += v >> 4; s7 ^= v >> 5; }" +
		"return s0 / s1 / s2 / s3 / s4 / s5 / s6 / s7"
	choices := chooseAll(t, "int sum = 0;"+each+"sum += a[i]; return sum", eightSums)
	for _, c := range choices {
		requireSuccess(t, c.err)
		if carried := c.getTrial(c.main).Estimates[cost.Costliest].CarriedRegisters; carried == 0 || c.main.UF*carried >= c.Target.RegisterCount {
			t.Errorf("%s: UF %d with %d carried registers, expected them to fit in %d", c.source, c.main.UF, carried, c.Target.RegisterCount)
		}
	}
	if one, eight := choices[0].main.UF, choices[1].main.UF; one <= eight {
		t.Errorf("one sum has UF %d and eight have UF %d, expected more for one", one, eight)
	}
}

func TestKnownTripCountDecidesEpilogue(t *testing.T) {
	const source = `_Pragma("nounroll") for (long i = 0; i < %s; i++) out[i] = a[i] + b[i]`
	choices := chooseAll(t, fmt.Sprintf(source, "256"), fmt.Sprintf(source, "259"), fmt.Sprintf(source, "(n & 2)"), fmt.Sprintf(source, "2"))
	multiple, uneven := choices[0], choices[1]
	requireSuccess(t, multiple.err)
	requireSuccess(t, uneven.err)
	if len(multiple.Loops) != 1 || len(uneven.Loops) < 2 {
		t.Errorf("256 iterations have the loops %v and 259 have %v, expected an epilogue only in the second", multiple.Loops, uneven.Loops)
	}
	for _, short := range choices[2:] {
		if name := remark.GetName(short.err); name != "Short" {
			t.Errorf("%s: the reason is %q, expected Short", short.source, name)
		}
	}
}

func TestFalsePreconditionRejectsLoop(t *testing.T) {
	c := mustChoose(t, each+"out[i] = a[i] + b[i]")
	legal := new(*c.Legality)
	legal.Loop = c.Scalar.Assume(canonicalize.Assumptions{Preconditions: []*expr.Node{c.Graph.False()}})
	if _, err := Choose(legal, c.input.model, vplan.Options{}); !errors.Is(err, errNeverRuns) {
		t.Errorf("the reason is %v, expected %v", err, errNeverRuns)
	}
}

// The original loop serves the counts below the minimum, and must be as fast as it would be without llopt.
func TestHighMinTripCountKeepsLLVMLoops(t *testing.T) {
	c := mustChoose(t, each+"bytes[i] += a[i] / b[i]")
	c.LLVMVectorizerFollows = true
	c.input.shortCycles = c.Cycles / 2
	requireSuccess(t, c.chooseSchedule())
	if c.llvmStages != nil || c.MinTripCount <= maxScalarTripCount || !c.KeepsLLVMLoops {
		t.Errorf("KeepsLLVMLoops is %v with a minimum trip count of %d and %d predicted loops, expected true with a high minimum and none",
			c.KeepsLLVMLoops, c.MinTripCount, len(c.llvmStages))
	}
}
