package planner

import (
	"fmt"
	"strings"
	"testing"

	"llopt/internal/remark"
	"llopt/internal/vectorizer/vplan"
)

// repeatNumbered returns count copies of format, each with its number.
func repeatNumbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestCarriedValuesAreBounded(t *testing.T) {
	newSource := func(count int) string {
		return repeatNumbered("int last%d = -1;", count) + each + "{" + repeatNumbered("if (a[i] == %[1]d) last%[1]d = i;", count) + "}" +
			repeatNumbered("out[%[1]d] = last%[1]d;", count)
	}
	choices := chooseAll(t, newSource(4), newSource(maxCarriedValues+1))
	requireSuccess(t, choices[0].err)
	if name := remark.GetName(choices[1].err); name != "TooLarge" {
		t.Errorf("%d selections: the reason is %q, expected TooLarge", maxCarriedValues+1, name)
	}
}

func TestScheduleStaysWithinBudget(t *testing.T) {
	c := mustChoose(t, each+"out[i] = a[i] + b[i]")
	unrolled := c.main
	unrolled.Unroll = functionAllowance
	if !c.isWithinBudget(c.Loops) || c.isWithinBudget([]vplan.Loop{unrolled}) {
		t.Errorf("expected the budget to admit %v and to refuse %v", c.Loops, unrolled)
	}
}

func TestGrowingShiftBoundsTripCount(t *testing.T) {
	const source = "unsigned bits = 0;" + each + "bits += (unsigned)a[i] << (%s); return bits"
	choices := chooseAll(t, fmt.Sprintf(source, "k + 8 * (int)i"), fmt.Sprintf(source, "(k + 8 * (int)i) & 31"), fmt.Sprintf(source, "k"))
	if name := remark.GetName(choices[0].err); name != "Short" {
		t.Errorf("%s: the reason is %q, expected Short", choices[0].source, name)
	}
	for _, c := range choices[1:] {
		requireSuccess(t, c.err)
	}
}

func TestScalarizedLoopNeedsFewTrials(t *testing.T) {
	c := mustChoose(t, each+"out[i] = a[b[i]] / 3 + a[b[i]] / 7 + a[b[i]] / 11")
	if !c.isScalarizedInPart() {
		t.Fatal("expected a scalarized gather")
	}
	const least, most = 4, 64
	if vf := c.limitVF(least, most, c.Cycles/100); vf != probeVF {
		t.Errorf("a hopeless loop gets trials up to VF %d, expected %d", vf, probeVF)
	}
	if vf := c.limitVF(least, most, c.ScalarCycles); vf < c.main.VF.Min || vf == most {
		t.Errorf("a loop whose best VF is %d gets trials up to VF %d, expected at least that and less than %d", c.main.VF.Min, vf, most)
	}
}
