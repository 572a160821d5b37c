package profile

import (
	_ "embed" // for the page's template
	"fmt"
	"html/template"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"llopt/internal/remark"
)

//go:embed page.html
var pageTemplate string

// The types below are what page.html shows.
type (
	page struct {
		Title, Summary     string
		Warnings           []string
		Total              bar
		Entries, Functions []entry
	}
	// A bar has the widths of its parts in percent.
	bar struct {
		Share, Tooltip               string
		Scalar, Vector, Unclassified string
	}
	entry struct {
		Bar                         bar
		Location, Function, Outcome string
		IsOpen                      bool
		Listings                    []listing
	}
	listing struct {
		Path     string
		IsAbsent bool // the file is not readable, so its lines have no tokens
		Lines    []listingLine
	}
	listingLine struct {
		Number             int
		FollowsGap, InSite bool
		Bar                *bar
		Tokens             []token
		Notes              []note
	}
	note struct{ Class, Message string }
)

// WriteHTML writes one page with no script and no reference to another file: the rowCount hottest loops
// and blocks, each with its source and remarks, and the hottest functions.
func (r *Report) WriteHTML(out io.Writer, rowCount int) error {
	const openRowCount = 2
	p := page{Title: r.Title, Summary: r.describeRecording(), Warnings: r.Warnings, Total: newBar(r.total, 1)}
	sources := map[string][][]token{}
	for i, row := range r.rows[:min(len(r.rows), rowCount)] {
		p.Entries = append(p.Entries, entry{
			Bar: newBar(row.shares, r.rows[0].getSum()), Location: row.formatLocation(), Function: row.formatFunction(),
			Outcome: row.describeOutcome(), IsOpen: i < openRowCount, Listings: row.newListings(sources),
		})
	}
	for _, f := range r.functions[:min(len(r.functions), rowCount, maxFunctionCount)] {
		p.Functions = append(p.Functions, entry{Bar: newBar(f.shares, r.functions[0].getSum()), Location: filepath.Base(f.object.path), Function: f.getName()})
	}
	parsed, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(out, p)
}

// newBar returns the bar for s, on a scale where fullShare takes the whole width.
func newBar(s shares, fullShare float64) bar {
	formatWidth := func(class codeClass) string { return fmt.Sprintf("%.1f", 100*s[class]/fullShare) }
	return bar{
		Share: formatShare(s.getSum()), Tooltip: formatShare(s[scalarCode]) + " scalar, " + formatShare(s[vectorCode]) + " vector",
		Scalar: formatWidth(scalarCode), Vector: formatWidth(vectorCode), Unclassified: formatWidth(unclassifiedCode),
	}
}

// selectLines returns the lines to show by file, and those files in order: the row's start, all of a short
// site, and the hot lines, which may be in inlined functions.
func (r *row) selectLines() (paths []string, selected map[string]map[int]bool) {
	const maxSiteLineCount, maxHotLineCount, minLinePart, contextLineCount = 30, 12, 0.02, 2
	lines := []sourceLine{r.getLocation()}
	if r.site != nil && len(r.site.lines) <= maxSiteLineCount {
		for line := range r.site.lines {
			lines = append(lines, sourceLine{r.site.path, line})
		}
	}
	for i, hot := range r.listHotLines() {
		if i < maxHotLineCount && r.lineShares[hot].getSum() >= minLinePart*r.getSum() {
			lines = append(lines, hot)
		}
	}
	selected = map[string]map[int]bool{}
	for _, at := range lines {
		if at.line == 0 {
			continue
		}
		if selected[at.path] == nil {
			paths, selected[at.path] = append(paths, at.path), map[int]bool{}
		}
		for line := max(at.line-contextLineCount, 1); line <= at.line+contextLineCount; line++ {
			selected[at.path][line] = true
		}
	}
	return paths, selected
}

// newListings returns the source of the row. sources caches the tokens of each file.
func (r *row) newListings(sources map[string][][]token) (listings []listing) {
	paths, selected := r.selectLines()
	for _, path := range paths {
		if _, ok := sources[path]; !ok {
			if text, ok := remark.ReadSource(path); ok {
				sources[path] = highlightSource(path, text)
			}
		}
		result := listing{Path: shortenPath(path), IsAbsent: sources[path] == nil}
		for _, number := range slices.Sorted(maps.Keys(selected[path])) {
			at := sourceLine{path, number}
			line := listingLine{Number: number, Notes: r.listNotes(at), InSite: r.site != nil && r.site.containsLine(at)}
			if s := r.lineShares[at]; s != nil {
				line.Bar = new(newBar(*s, r.getSum()))
			}
			if number <= len(sources[path]) {
				line.Tokens = truncateTokens(sources[path][number-1])
			} else if line.Bar == nil && line.Notes == nil {
				continue
			}
			line.FollowsGap = len(result.Lines) > 0 && result.Lines[len(result.Lines)-1].Number < number-1
			result.Lines = append(result.Lines, line)
		}
		listings = append(listings, result)
	}
	return listings
}

// truncateTokens shortens a line of generated source, which can be a whole file.
func truncateTokens(tokens []token) []token {
	const maxLineLength = 500
	length := 0
	for i, t := range tokens {
		if length += len(t.Text); length > maxLineLength {
			return append(tokens[:i:i], token{"comment", "…"})
		}
	}
	return tokens
}

// listNotes returns the distinct remarks on the row's function that start on a line.
func (r *row) listNotes(at sourceLine) (notes []note) {
	sites := []*site{r.site}
	if r.function.remarks != nil {
		sites = append(sites, r.function.remarks.sites...)
	}
	for _, s := range sites {
		if s == nil || s.sourceLine != at {
			continue
		}
		for _, about := range s.remarks {
			next := note{map[remark.Kind]string{remark.Passed: "passed", remark.Missed: "missed"}[about.Kind], about.Message}
			if !slices.Contains(notes, next) {
				notes = append(notes, next)
			}
		}
		if advice := (note{"missed", s.advice}); s.advice != "" && !slices.Contains(notes, advice) {
			notes = append(notes, advice)
		}
	}
	return notes
}
