package cost_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/target"
	"llopt/internal/vectorizer/cost"
)

// newModel returns the model of @f for x86-64-v3, which has 16 registers of 256 bits.
func newModel(t *testing.T, text string) cost.Model {
	t.Helper()
	m, err := llfile.Read("test.ll", []byte(text), llfile.Options{})
	requireSuccess(t, err)
	f := m.Func("f")
	body, err := f.Body()
	requireSuccess(t, err)
	return cost.Model{Func: f, CFG: cfg.New(f, body), Target: target.New("x86_64-linux-gnu", "x86-64-v3", "").NewSubtarget()}
}

func requireSuccess(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func rateLoop(t *testing.T, text string) cost.Rating {
	t.Helper()
	model := newModel(t, text)
	return model.RateLoop(model.CFG.Loops()[0])
}

func isClose(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

// formatBranchingLoop returns a loop that divides under a condition. An entryCount of -1 stands for no profile.
func formatBranchingLoop(entryCount int, conditionWeights, latchWeights string) string {
	var profile, metadata string
	if entryCount >= 0 {
		profile, metadata = "!prof !0", fmt.Sprintf("!0 = !{!\"function_entry_count\", i64 %d}\n", entryCount)
	}
	var attachments [2]string
	for i, weights := range []string{conditionWeights, latchWeights} {
		if weights != "" {
			attachments[i] = fmt.Sprintf(", !prof !%d", i+1)
			metadata += fmt.Sprintf("!%d = !{!\"branch_weights\", %s}\n", i+1, weights)
		}
	}
	return `define void @f(ptr %a, i64 %n) ` + profile + ` {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %positive = icmp sgt i32 %x, 0
  br i1 %positive, label %divide, label %latch` + attachments[0] + `
divide:
  %quotient = udiv i32 1000, %x
  store i32 %quotient, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit` + attachments[1] + `
exit:
  ret void
}
` + metadata
}

func TestBranchWeightsChangeRating(t *testing.T) {
	previousCycles := 0.0
	for _, c := range []struct {
		weights     string
		probability float64
	}{
		{`!"expected", i32 1, i32 2000`, 1.0 / 2001}, {"i32 1, i32 3", 0.25}, {"", 0.5}, {"i32 90, i32 10", 0.9},
	} {
		rating := rateLoop(t, formatBranchingLoop(-1, c.weights, ""))
		weighted, cheapest, costliest := rating.Estimates[cost.Weighted], rating.Estimates[cost.Cheapest], rating.Estimates[cost.Costliest]
		if rating.HasWeights != (c.weights != "") || rating.HasUnweightedBranch != (c.weights == "") {
			t.Errorf("weights %q: HasWeights is %v and HasUnweightedBranch is %v", c.weights, rating.HasWeights, rating.HasUnweightedBranch)
		}
		if cheapest.Divider != 0 || costliest.Divider == 0 || !isClose(weighted.Divider, c.probability*costliest.Divider) {
			t.Errorf("weights %q: the divider takes %g cycles in a range from %g to %g, expected the share %g of a range from 0",
				c.weights, weighted.Divider, cheapest.Divider, costliest.Divider, c.probability)
		}
		if weighted.GetCycles() <= previousCycles {
			t.Errorf("weights %q: %g cycles, expected more than the %g of a rarer division", c.weights, weighted.GetCycles(), previousCycles)
		}
		previousCycles = weighted.GetCycles()
	}
}

func TestProfileGivesTripCountAndColdness(t *testing.T) {
	for _, c := range []struct {
		name, latchWeights string
		entryCount         int
		tripCount          float64 // 0 for unknown
		isCold             bool
	}{
		{"counts", "i32 400, i32 100", 100, 5, false},
		{"weights without a profile", "i32 400, i32 100", -1, 0, false},
		{"a hint is no count", `!"expected", i32 2000, i32 1`, 100, 0, false},
		{"no profile and no weights", "", -1, 0, false},
		{"a function that never ran", "", 0, 0, true},
		{"a loop that never ran", "", 100, 0, true},
	} {
		model := newModel(t, formatBranchingLoop(c.entryCount, "", c.latchWeights))
		loop := model.CFG.Loops()[0]
		if count, ok := model.GetTripCount(loop); ok != (c.tripCount > 0) || ok && count != c.tripCount {
			t.Errorf("%s: GetTripCount returns %g, %v, expected %g", c.name, count, ok, c.tripCount)
		}
		if isCold := model.IsCold(loop.Header); isCold != c.isCold {
			t.Errorf("%s: IsCold returns %v", c.name, isCold)
		}
	}
}

// formatLoop returns a loop of one block, with vectors %k0 to %k31 as invariants.
func formatLoop(body string) string {
	var invariants strings.Builder
	for i := range 32 {
		fmt.Fprintf(&invariants, ", <8 x float> %%k%d", i)
	}
	return `define void @f(ptr %p, i64 %n` + invariants.String() + `) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
` + body + `
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}`
}

// The two orders of the same loads and stores differ only in how many values are live at once.
func TestRegisterPressureAddsSpills(t *testing.T) {
	const registerCount = 16
	for _, valueCount := range []int{registerCount, registerCount + 1, 2 * registerCount} {
		var loads, stores, alternating string
		for i := range valueCount {
			load, store := fmt.Sprintf("%%v%d = load <8 x float>, ptr %%p\n", i), fmt.Sprintf("store <8 x float> %%v%d, ptr %%p\n", i)
			loads, stores, alternating = loads+load, stores+store, alternating+load+store
		}
		low, high := rateLoop(t, formatLoop(alternating)).Estimates[cost.Weighted], rateLoop(t, formatLoop(loads+stores)).Estimates[cost.Weighted]
		if low.LiveRegisters != 1 || high.LiveRegisters != valueCount {
			t.Errorf("%d values: %d and %d live registers, expected 1 and %[1]d", valueCount, low.LiveRegisters, high.LiveRegisters)
		}
		spills := valueCount > registerCount
		if high.Loads > low.Loads != spills || high.Stores > low.Stores != spills || high.GetCycles() > low.GetCycles() != spills {
			t.Errorf("%d values: all live at once take %s, and one at a time %s; expected spills: %v", valueCount, high, low, spills)
		}
	}
}

func TestInvariantsAreReloadedWithoutStores(t *testing.T) {
	for invariantCount, reloadCount := range map[int]float64{15: 0, 16: 1, 24: 9} {
		var body strings.Builder
		body.WriteString("%v0 = load <8 x float>, ptr %p\n")
		for i := range invariantCount {
			fmt.Fprintf(&body, "%%v%d = fadd <8 x float> %%v%d, %%k%d\n", i+1, i, i)
		}
		e := rateLoop(t, formatLoop(body.String())).Estimates[cost.Weighted]
		if e.InvariantRegisters != invariantCount || e.Loads != 1+reloadCount || e.Stores != 0 {
			t.Errorf("%d invariants: %s, expected %g reloads and no store", invariantCount, e, reloadCount)
		}
	}
}

func TestCarriedChainBoundsIteration(t *testing.T) {
	const body = `%sum = phi <8 x float> [ %k0, %entry ], [ %second, %loop ]
		%first = fadd <8 x float> OPERAND, %k1
		%second = fadd <8 x float> %first, %k2`
	carried := rateLoop(t, formatLoop(strings.Replace(body, "OPERAND", "%sum", 1))).Estimates[cost.Weighted]
	independent := rateLoop(t, formatLoop(strings.Replace(body, "OPERAND", "%k0", 1))).Estimates[cost.Weighted]
	if carried.Usage != independent.Usage || independent.Latency != 0 || carried.GetCycles() != carried.Latency || carried.Latency <= independent.GetCycles() {
		t.Errorf("a carried chain takes %s, and independent additions %s; expected the same usage, and latency only in the first", carried, independent)
	}
}

func TestShortForwardingDistanceIsPenalized(t *testing.T) {
	const vf = 8
	for _, c := range []struct {
		reason         string
		slower, faster int
	}{
		{"a load that straddles two stores stalls", vf + 1, vf},
		{"a nearer store leaves less to overlap", vf, 4 * vf},
		{"a distant stall overlaps other iterations", vf + 1, 32*vf + 1},
	} {
		if slower, faster := cost.GetForwardingCycles(c.slower, vf, 1), cost.GetForwardingCycles(c.faster, vf, 1); slower < 2*faster {
			t.Errorf("%s: distance %d takes %g cycles, expected at least twice the %g of distance %d", c.reason, c.slower, slower, faster, c.faster)
		}
	}
	if one, four := cost.GetForwardingCycles(8*vf, vf, 1), cost.GetForwardingCycles(8*vf, vf, 4); !isClose(four, 4*one) {
		t.Errorf("UF 4 takes %g cycles and UF 1 takes %g, expected no gain from interleaving", four, one)
	}
}
