// Package chart draws speed ratios as an SVG bar chart.
package chart

import (
	"fmt"
	"html"
	"math"
	"os"
	"strings"
)

// The dimensions, in pixels.
const (
	chartWidth   = 760
	barsLeft     = 110
	barsWidth    = 590
	barsTop      = 62
	barHeight    = 12
	groupSpacing = 12
	legendWidth  = 190
)

// A Chart has one bar for each series in each group.
type Chart struct {
	Title  string
	Series []Series
	Groups []Group
}

// A Series is one entry of the legend.
type Series struct{ Label, Color string }

// A Group holds a ratio for each series. A NaN has no bar.
type Group struct {
	Name   string
	Ratios []float64
}

// WriteFile draws the bars from zero, with a line at the ratio 1.
func (c Chart) WriteFile(path string) error {
	maxRatio := 1.0
	for _, g := range c.Groups {
		for _, ratio := range g.Ratios {
			if ratio > maxRatio {
				maxRatio = ratio
			}
		}
	}
	groupHeight := len(c.Series)*barHeight + groupSpacing
	scale, bottom := barsWidth/maxRatio, barsTop+len(c.Groups)*groupHeight

	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11" fill="#222">`, chartWidth, bottom+24)
	draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	draw(`<text x="%d" y="22" font-size="15">%s</text>`, barsLeft, html.EscapeString(c.Title))
	for i, s := range c.Series {
		x := barsLeft + legendWidth*i
		draw(`<rect x="%d" y="35" width="10" height="10" fill="%s"/><text x="%d" y="44">%s</text>`, x, s.Color, x+15, html.EscapeString(s.Label))
	}
	parity := barsLeft + scale
	draw(`<path d="M%.1f %dV%d" stroke="#888" stroke-dasharray="3"/>`, parity, barsTop-6, bottom)
	draw(`<text x="%.1f" y="%d" text-anchor="middle">same speed</text>`, parity, bottom+13)
	for row, g := range c.Groups {
		top := barsTop + row*groupHeight
		draw(`<text x="%d" y="%d" text-anchor="end" font-size="13">%s</text>`, barsLeft-8, top+len(c.Series)*barHeight/2+4, html.EscapeString(g.Name))
		for i, ratio := range g.Ratios {
			if y := top + i*barHeight; !math.IsNaN(ratio) {
				draw(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, barsLeft, y, ratio*scale, barHeight-1, c.Series[i].Color)
				draw(`<text x="%.1f" y="%d">%.2f</text>`, barsLeft+max(ratio, 1)*scale+4, y+barHeight-2, ratio)
			}
		}
	}
	draw(`</svg>`)
	return os.WriteFile(path, []byte(svg.String()), 0o644)
}
