package main

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"llopt/tools/internal/chart"
)

func TestChartComparesBothBuildsWithTheFasterPeer(t *testing.T) {
	results := []programResult{
		{name: "codec", rows: []row{{"codec.decode", map[variant]float64{clangVariant: 80, gccVariant: 60, lloptVariant: 30, simdVariant: 20}}}},
		{name: "parser", rows: []row{{"parser.read", map[variant]float64{clangVariant: 10, gccVariant: 20, lloptVariant: 20}}}},
	}
	expected := []chart.Group{{Name: "codec", Ratios: []float64{2, 3}}, {Name: "parser", Ratios: []float64{0.5, math.NaN()}}}
	if diff := cmp.Diff(expected, newChart(results, "-O2").Groups, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		t.Errorf("groups (-expected +actual):\n%s", diff)
	}
}
