package remark

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
)

// maxQuotedLine keeps generated sources, where one line can be the whole file,
// from flooding the terminal.
const maxQuotedLine = 500

// WriteText prints remarks in the form of clang's diagnostics:
//
//	sum.c:4:3: remark: vectorized loop (sum): VF 8 [vectorize, in sum]
//	    4 |   for (int i = 0; i < n; i++)
//	      |   ^
//
// Unless all is set, it prints only warnings and advice.
func WriteText(w io.Writer, remarks []Remark, all bool) error {
	var out strings.Builder
	sources := sourceCache{}
	seen := map[Remark]bool{}
	for _, r := range remarks {
		if !all && r.Kind != Warning && r.Kind != Advice {
			continue
		}
		if key := getIdentity(r); !seen[key] {
			seen[key] = true
			out.WriteString(formatHeadline(r))
			out.WriteString(sources.quote(r))
		}
	}
	// One write, so that the jobs of a parallel build do not mix their lines.
	_, err := io.WriteString(w, out.String())
	return err
}

// getIdentity is equal for remarks that tell the reader the same thing: advice
// wherever it arises, and the inlined copies of one source loop. The functions
// that one macro defines share a position, and differ in their Origin.
func getIdentity(r Remark) Remark {
	switch {
	case r.Kind == Advice:
		return Remark{Kind: Advice, Message: r.Message}
	case r.HasLocation():
		r.Origin = cmp.Or(r.Origin, r.Function)
		r.Function, r.Symbol, r.Version, r.Block, r.Region = "", "", "", "", Region{}
	}
	return r
}

func formatHeadline(r Remark) string {
	severity := "remark"
	switch r.Kind {
	case Warning:
		severity = "warning"
	case Advice, Skipped:
		severity = "note"
	case Passed, Missed, Analysis:
	}
	var tags []string
	if r.Pass != "" {
		tags = append(tags, r.Pass)
	}
	if r.HasLocation() && r.Function != "" {
		tags = append(tags, "in "+r.Function)
	}
	line := fmt.Sprintf("%s: %s: %s", r.FormatLocation(), severity, r.Message)
	if tags != nil {
		line += " [" + strings.Join(tags, ", ") + "]"
	}
	return Printable(line) + "\n"
}

// Printable keeps names and source text from acting as terminal commands.
func Printable(s string) string {
	return strings.Map(func(c rune) rune {
		if c != '\t' && unicode.IsControl(c) {
			return unicode.ReplacementChar
		}
		return c
	}, s)
}

// sourceCache holds the lines of each source file; none if it is unreadable.
type sourceCache map[string][]string

func (c sourceCache) getLines(file string) []string {
	lines, ok := c[file]
	if ok {
		return lines
	}
	if text, ok := ReadSource(file); ok {
		lines = strings.Split(text, "\n")
	}
	c[file] = lines
	return lines
}

// ReadSource returns the content of a file that debug information names, if it is a readable regular file.
func ReadSource(path string) (text string, ok bool) {
	// Debug information may name /dev/stdin or a pipe, which would block.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	content, err := os.ReadFile(path)
	return string(content), err == nil
}

// quote returns r's source line with a caret under its column, or nothing.
func (c sourceCache) quote(r Remark) string {
	if !r.HasLocation() || r.OmitsSource {
		return ""
	}
	lines := c.getLines(r.File)
	if r.Line > len(lines) || len(lines[r.Line-1]) > maxQuotedLine {
		return ""
	}
	line := strings.TrimSuffix(lines[r.Line-1], "\r")
	number := fmt.Sprintf("%5d", r.Line)
	quoted := fmt.Sprintf("%s | %s\n", number, Printable(line))
	if r.Column < 1 || r.Column > len(line) {
		return quoted
	}
	// Columns count bytes. Keeping tabs aligns the caret at any tab width.
	indent := strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, line[:r.Column-1])
	return fmt.Sprintf("%s%*s | %s^\n", quoted, len(number), "", indent)
}
