package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"llopt/tools/internal/chart"
	"llopt/tools/internal/measure"
)

// slowerThreshold is the share of clang's speed below which a row counts as slower. Identical code can differ by 5%.
const slowerThreshold = 0.9

// A row holds each variant's least time for one workload or function.
type row struct {
	name  string
	times map[variant]float64
}

func newRow(name string) row { return row{name, map[variant]float64{}} }

func (r row) addTime(v variant, time float64) {
	if least, ok := r.times[v]; !ok || time < least {
		r.times[v] = time
	}
}

// getTime returns NaN for a variant that was not built.
func (r row) getTime(v variant) float64 {
	if time, ok := r.times[v]; ok {
		return time
	}
	return math.NaN()
}

// ratioNames are the times of the faster of clang and gcc, of clang, and of the hand-written SIMD, each divided by llopt's.
var ratioNames = [...]string{"over_peer", "over_clang", "of_simd"}

func (r row) getRatios() [len(ratioNames)]float64 {
	clang, llopt := r.getTime(clangVariant), r.getTime(lloptVariant)
	peer := clang
	if gcc, ok := r.times[gccVariant]; ok {
		peer = min(clang, gcc)
	}
	return [...]float64{peer / llopt, clang / llopt, r.getTime(simdVariant) / llopt}
}

func formatHeading() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%-44s", "ms, or checkasm cycles")
	for _, v := range allVariants {
		fmt.Fprintf(&text, "%10s", v)
	}
	for _, name := range ratioNames {
		fmt.Fprintf(&text, "%12s", name)
	}
	return text.String()
}

func (r row) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%-44s", r.name)
	for _, v := range allVariants {
		fmt.Fprintf(&text, "%10s", formatNumber(r.getTime(v), 0))
	}
	for _, ratio := range r.getRatios() {
		fmt.Fprintf(&text, "%12s", formatNumber(ratio, 2))
	}
	return text.String()
}

func formatNumber(x float64, decimalCount int) string {
	if math.IsNaN(x) {
		return "-"
	}
	return fmt.Sprintf("%.*f", decimalCount, x)
}

// A programResult holds the measurements of one program.
type programResult struct {
	name, group string
	rows        []row
	buildRatio  float64 // NaN if the build time does not count
}

// formatSummaries returns a line for each group if there are several, and last the line for all programs.
func formatSummaries(results []programResult) string {
	var total summary
	groups := map[string]*summary{}
	for _, result := range results {
		if groups[result.group] == nil {
			groups[result.group] = &summary{}
		}
		groups[result.group].addProgram(result)
		total.addProgram(result)
	}
	var text strings.Builder
	if len(groups) > 1 {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			fmt.Fprintf(&text, "group=%s %s\n", name, groups[name])
		}
	}
	return text.String() + total.String()
}

// newChart shows llopt's speed beside that of the hand-written SIMD, both against the faster of clang and gcc.
func newChart(results []programResult, cflags string) chart.Chart {
	c := chart.Chart{
		Title:  "Times as fast as the faster of clang and gcc, with " + cflags,
		Series: []chart.Series{{Label: "Plain code through llopt", Color: "#08519c"}, {Label: "Hand-written SIMD", Color: "#bdbdbd"}},
	}
	for _, result := range results {
		var s summary
		s.addProgram(result)
		overPeer, ofSIMD := s.ratios[0][0], s.ratios[2][0]
		c.Groups = append(c.Groups, chart.Group{Name: result.name, Ratios: []float64{overPeer, overPeer / ofSIMD}})
	}
	return c
}

// A summary holds one mean for each program, so that a program with many workloads counts once.
type summary struct {
	ratios      [len(ratioNames)][]float64
	buildRatios []float64
	slowerCount int
}

func (s *summary) addProgram(result programResult) {
	s.buildRatios = append(s.buildRatios, result.buildRatio)
	for i := range s.ratios {
		var ratios []float64
		for _, r := range result.rows {
			ratios = append(ratios, r.getRatios()[i])
		}
		s.ratios[i] = append(s.ratios[i], measure.GetGeometricMean(ratios))
	}
	for _, r := range result.rows {
		if r.times[clangVariant] < slowerThreshold*r.times[lloptVariant] {
			s.slowerCount++
		}
	}
}

func (s summary) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "programs=%d", len(s.ratios[0]))
	for i, name := range ratioNames {
		fmt.Fprintf(&text, " %s=%s", name, formatNumber(measure.GetGeometricMean(s.ratios[i]), 2))
	}
	fmt.Fprintf(&text, " slower=%d build_time=%s", s.slowerCount, formatNumber(measure.GetGeometricMean(s.buildRatios), 2))
	return text.String()
}
