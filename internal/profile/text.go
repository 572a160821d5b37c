package profile

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"llopt/internal/remark"
)

// maxFunctionCount is the length of the list of functions.
const maxFunctionCount = 10

// WriteText prints the rowCount hottest loops and blocks, one to a line, and then the hottest functions.
func (r *Report) WriteText(out io.Writer, rowCount int) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	writeLine := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(remark.Printable(strings.ToValidUTF8(cell, "\uFFFD")), "\t", " ")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	writeEntry := func(time, vector string, cells ...string) {
		writeLine(append([]string{fmt.Sprintf("%6s  %6s", time, vector)}, cells...)...)
	}
	writeLine(r.describeRecording())
	writeLine()
	writeEntry("Time", "Vector", "Location", "Function", "Outcome")
	for _, row := range r.rows[:min(len(r.rows), rowCount)] {
		writeEntry(formatShare(row.getSum()), row.formatVectorPart(), abbreviate(row.formatLocation()), abbreviate(row.formatFunction()), row.describeOutcome())
	}
	writeLine()
	writeEntry("Time", "Vector", "Object", "Function")
	for _, f := range r.functions[:min(len(r.functions), rowCount, maxFunctionCount)] {
		writeEntry(formatShare(f.getSum()), f.formatVectorPart(), filepath.Base(f.object.path), f.getName())
	}
	return table.Flush()
}

// abbreviate keeps a long path or template name from widening its whole column.
func abbreviate(text string) string {
	const headLength, tailLength = 16, 39
	if runes := []rune(text); len(runes) > headLength+tailLength+1 {
		return string(runes[:headLength]) + "…" + string(runes[len(runes)-tailLength:])
	}
	return text
}
