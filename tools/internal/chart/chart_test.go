package chart_test

import (
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/tools/internal/chart"
)

func TestBarsAreProportionalAndNamesStayText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.svg")
	c := chart.Chart{
		Title:  "a < b",
		Series: []chart.Series{{Label: "first", Color: "red"}, {Label: "second", Color: "blue"}},
		Groups: []chart.Group{{Name: "<x&y>", Ratios: []float64{1, 4}}, {Name: "z", Ratios: []float64{2, math.NaN()}}},
	}
	if err := c.WriteFile(path); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Rectangles []struct {
			Width string `xml:"width,attr"`
		} `xml:"rect"`
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil {
		t.Fatal(err)
	}
	var widths []string
	for _, rectangle := range svg.Rectangles[1+len(c.Series):] { // after the background and the legend
		widths = append(widths, rectangle.Width)
	}
	if diff := cmp.Diff([]string{"147.5", "590.0", "295.0"}, widths); diff != "" {
		t.Errorf("widths of the bars (-expected +actual):\n%s", diff)
	}
	if !slices.Contains(svg.Texts, "<x&y>") || !slices.Contains(svg.Texts, "a < b") {
		t.Errorf("the texts %q lack the title or a group's name", svg.Texts)
	}
}
