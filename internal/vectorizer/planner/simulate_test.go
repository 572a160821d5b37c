package planner

import (
	"fmt"
	"slices"
	"testing"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/vplan"
)

func newLoop(kind vplan.LoopKind, laneCount, uf int) vplan.Loop {
	return vplan.Loop{Kind: kind, VF: irbuild.Fixed(laneCount), UF: uf}
}

// countIterations returns how often each loop's body runs for a trip count, and the time of all.
func countIterations(c *Candidate, stages []stage, tripCount int) (counts []int, cycles float64) {
	outcomes := make([]histogram, len(stages))
	cycles = c.runStages(stages, tripCount, outcomes)
	counts = make([]int, len(stages))
	for i, bins := range outcomes {
		if len(bins) > 0 {
			counts[i] = bins[0].value
		}
	}
	return counts, cycles
}

func TestRunStagesCountsIterations(t *testing.T) {
	main, narrow := newLoop(vplan.Unmasked, 8, 4), newLoop(vplan.Unmasked, 8, 1)
	reserving, doubled := main, newLoop(vplan.Unmasked, 8, 8)
	reserving.Reserve, doubled.ExtraIterations = 8, 3
	clamped, narrowClamped := newLoop(vplan.Clamped, 8, 1), newLoop(vplan.Clamped, 4, 1)
	clamped.Unroll, narrowClamped.Unroll = 5, 2
	c := mustChoose(t, each+"out[i] = a[i] + b[i]")
	for _, schedule := range []struct {
		name     string
		loops    []vplan.Loop
		expected map[int][]int // by trip count
	}{
		{"cascade", []vplan.Loop{main, narrow, vplan.ScalarLoop},
			map[int][]int{7: {0, 0, 7}, 8: {0, 1, 0}, 31: {0, 3, 7}, 32: {1, 0, 0}, 107: {3, 1, 3}}},
		{"tail-folded", []vplan.Loop{main, newLoop(vplan.TailFolded, 8, 1)},
			map[int][]int{1: {0, 1}, 8: {0, 1}, 9: {0, 2}, 32: {1, 0}, 33: {1, 1}, 63: {1, 4}}},
		{"overlapping", []vplan.Loop{narrow, newLoop(vplan.Overlapping, 8, 1), vplan.ScalarLoop},
			map[int][]int{7: {0, 0, 7}, 8: {1, 0, 0}, 9: {1, 1, 0}, 23: {2, 1, 0}}},
		{"clamped", []vplan.Loop{reserving, clamped, narrowClamped},
			map[int][]int{4: {0, 0, 2}, 7: {0, 0, 2}, 8: {0, 5, 0}, 39: {0, 5, 0}, 40: {1, 5, 0}, 71: {1, 5, 0}, 72: {2, 5, 0}}},
		{"extra iterations", []vplan.Loop{doubled, main, vplan.ScalarLoop},
			map[int][]int{255: {0, 7, 31}, 256: {4, 0, 0}, 289: {4, 1, 1}}},
	} {
		const entryCycles, iterationCycles = 1e6, 1e3 // far enough apart that the sum shows each count
		var stages []stage
		for _, l := range schedule.loops {
			stages = append(stages, stage{l, entryCycles, iterationCycles})
		}
		for tripCount, expected := range schedule.expected {
			counts, cycles := countIterations(c, stages, tripCount)
			if !slices.Equal(counts, expected) {
				t.Errorf("%s, trip count %d: the loops run %v times, expected %v", schedule.name, tripCount, counts, expected)
			}
			expectedCycles := c.checkCycles
			for _, count := range expected {
				expectedCycles += entryCycles*float64(min(count, 1)) + iterationCycles*float64(count)
			}
			if branchCycles := cycles - expectedCycles; branchCycles <= 0 || branchCycles > float64(len(stages)) {
				t.Errorf("%s, trip count %d: %g cycles, expected %g and a branch for each loop", schedule.name, tripCount, cycles, expectedCycles)
			}
		}
	}
}

// Each schedule on offer must be able to run any trip count from its minimum, whichever the costs then favor.
func TestEverySchedulePassesVerifier(t *testing.T) {
	for _, c := range chooseAll(t,
		each+"out[i] = a[i] + b[i]", each+"a[i] = 3 * a[i] + b[i]", each+"bytes[i] += 7", each+"a[i + 32] = a[i] * 3",
		"int sum = 0;"+each+"sum += a[i]; return sum", each+"if (a[i] > k) out[i] = a[i]", each+"if (a[i] == k) return i",
	) {
		requireSuccess(t, c.err)
		for _, loops := range c.listSchedules() {
			schedule := vplan.Schedule{Loops: loops, MinTripCount: c.simulate(loops).minTripCount, Boundary: c.Boundary}
			if err := c.WithSchedule(schedule).Verify(); err != nil {
				t.Errorf("%s with the loops %v: %v", c.source, loops, err)
			}
		}
	}
}

func TestSimulationFollowsTripCount(t *testing.T) {
	const source = `int sum = 0; _Pragma("nounroll") for (long i = 0; i < %d; i++) sum += a[i]; return sum`
	wide := []vplan.Loop{newLoop(vplan.Unmasked, 8, 4), vplan.ScalarLoop}
	cascade := []vplan.Loop{wide[0], newLoop(vplan.Unmasked, 8, 1), vplan.ScalarLoop}
	narrow := cascade[1:]
	for _, comparison := range []struct {
		tripCount      int
		faster, slower []vplan.Loop
	}{
		{25, narrow, wide},   // the wide loop never runs
		{57, cascade, wide},  // it leaves 25 iterations
		{65, wide, cascade},  // the narrow loop only adds code
		{4097, wide, narrow}, // the main loop decides
	} {
		c := mustChoose(t, fmt.Sprintf(source, comparison.tripCount))
		if faster, slower := c.simulate(comparison.faster), c.simulate(comparison.slower); faster.cycles >= slower.cycles || !faster.isFaster {
			t.Errorf("trip count %d: %v gives %+v and %v gives %+v, expected the first to beat the second and the input",
				comparison.tripCount, comparison.faster, faster, comparison.slower, slower)
		}
	}
}

func TestSimulationUsesProfiledTripCount(t *testing.T) {
	c := mustChoose(t, "int sum = 0;"+each+"sum += a[i]; return sum")
	loops := []vplan.Loop{newLoop(vplan.Unmasked, 8, 1), vplan.ScalarLoop}
	for mean, expected := range map[float64]bool{2: false, 4: false, 100: true} {
		c.input.tripCount = mean
		if counts := c.listTripCounts(); !slices.Contains(counts, int(mean)) || float64(slices.Max(counts)) > 2*mean {
			t.Errorf("mean trip count %g: the simulation tries %v", mean, counts)
		}
		if isFaster := c.simulate(loops).isFaster; isFaster != expected {
			t.Errorf("mean trip count %g: isFaster is %v for VF 8", mean, isFaster)
		}
	}
}

func TestCostlyChecksRaiseMinTripCount(t *testing.T) {
	c := mustChoose(t, each+"a[i] = b[i] + 1")
	cheap := c.simulate(c.Loops).minTripCount
	c.checkCycles += 50
	if costly := c.simulate(c.Loops).minTripCount; costly <= cheap || float64(costly)*c.ScalarCycles < 25 {
		t.Errorf("50 cycles of checks change the minimum trip count from %d to %d, at %g cycles for a scalar iteration", cheap, costly, c.ScalarCycles)
	}
}
