package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"llopt/test/fuzz"
	"llopt/test/toolchain"
	"llopt/tools/internal/measure"
)

const (
	minJudgedIterations = 16 // fewer take little longer than the call
	listedLoopCount     = 25
)

// measureSpeed times generated loops, one batch at a time, and lists those that llopt slowed down most.
func measureSpeed(ctx context.Context) error {
	llopt, err := toolchain.ChooseLlopt(ctx, *lloptPath)
	if err != nil {
		return err
	}
	ctx, cancel := withTimeout(ctx)
	defer cancel()
	fmt.Println("seed", *seed)
	fuzzer := newFuzzer(llopt)
	fuzzer.Space = fuzz.SpeedSpace.Narrow(getChangedChoices())
	timings, err := fuzzer.TimeLoops(ctx, *seed, cmp.Or(*count, math.MaxInt32))
	if err != nil && ctx.Err() == nil {
		return err
	}
	for i, t := range timings {
		if *count == 1 {
			fmt.Printf("%d %s: %.2f%s", t.IterationCount, t.Pattern, t.Speedup, map[bool]string{true: "\n", false: ", "}[i%12 == 11 || i == len(timings)-1])
		}
	}
	slices.SortStableFunc(timings, func(a, b fuzz.Timing) int { return cmp.Compare(a.Speedup, b.Speedup) })
	judged := slices.DeleteFunc(slices.Clone(timings), func(t fuzz.Timing) bool { return t.IterationCount < minJudgedIterations })
	var listed []string
	for _, t := range judged {
		if len(listed) < listedLoopCount && t.Speedup < 1 && !slices.Contains(listed, t.Loop) {
			listed = append(listed, t.Loop)
			fmt.Printf("%.2f %s, %d iterations on %s data | %s |%s\n", t.Speedup, t.Loop, t.IterationCount, t.Pattern, t.Setting, t.Remark)
		}
	}
	printSummary(fmt.Sprintf("fewer than %d iterations", minJudgedIterations), slices.DeleteFunc(timings, func(t fuzz.Timing) bool { return t.IterationCount >= minJudgedIterations }))
	printSummary(fmt.Sprintf("%d or more", minJudgedIterations), judged)
	return nil
}

// getChangedChoices returns those of the space that the command line gives.
func getChangedChoices() (changed fuzz.Space) {
	for name, lists := range map[string][2]*[]string{
		"target": {&changed.Targets, &space.Targets}, "cflags": {&changed.CFlags, &space.CFlags}, "flags": {&changed.Flags, &space.Flags}, "route": {&changed.Routes, &space.Routes},
	} {
		if pflag.CommandLine.Changed(name) {
			*lists[0] = *lists[1]
		}
	}
	return changed
}

// printSummary takes timings in ascending order.
func printSummary(label string, timings []fuzz.Timing) {
	if len(timings) == 0 {
		return
	}
	var speedups []float64
	for _, t := range timings {
		speedups = append(speedups, t.Speedup)
	}
	getShare := func(least float64) float64 {
		below, _ := slices.BinarySearch(speedups, least)
		return 100 * (1 - float64(below)/float64(len(speedups)))
	}
	fmt.Printf("%s: %d cases, mean speedup %.2f, %.1f%% reach 0.9, %.1f%% reach 0.7, worst %.2f\n", label, len(timings), measure.GetGeometricMean(speedups), getShare(0.9), getShare(0.7), timings[0].Speedup)
}
