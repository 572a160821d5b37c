package main

import "llopt/tools/internal/chart"

// writeChart draws a bar for each group and each of kernel.Sizes.
func writeChart(path string, groups []*group) error {
	c := chart.Chart{
		Title: "Times faster than the faster of clang and gcc (geometric means)",
		Series: []chart.Series{
			{Label: "1 to 64 elements", Color: "#9ecae1"},
			{Label: "4,096 elements", Color: "#08519c"},
			{Label: "1,048,576 elements", Color: "#4292c6"},
		},
	}
	for _, g := range groups {
		c.Groups = append(c.Groups, chart.Group{Name: g.name, Ratios: g.getMeans()})
	}
	return c.WriteFile(path)
}
