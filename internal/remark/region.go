package remark

import (
	"fmt"
	"strconv"
	"strings"
)

// A Region is the source that a remark is about. A profile attributes its samples by it.
type Region struct {
	Path     string  // absolute, unless the build maps the paths of its debug information
	Checksum string  // of the file's content, in hexadecimal; may be empty
	Lines    LineSet // empty for a remark about a whole function
	// InlinedName and InlinedSymbol identify the inlined function that holds the lines, since the functions of one macro
	// share theirs. Line tables have only the name. Both are empty for the remark's own function.
	InlinedName, InlinedSymbol string
}

// A LineSet is ascending line numbers in the form "4-7,9". It is text so that a Remark is comparable.
type LineSet string

// NewLineSet returns the set of lines, which must be ascending.
func NewLineSet(lines []int) LineSet {
	var ranges []string
	for start, end := 0, 0; start < len(lines); start = end {
		for end < len(lines) && lines[end]-lines[start] == end-start {
			end++
		}
		text := strconv.Itoa(lines[start])
		if end > start+1 {
			text += "-" + strconv.Itoa(lines[end-1])
		}
		ranges = append(ranges, text)
	}
	return LineSet(strings.Join(ranges, ","))
}

// Parse returns the line numbers of s.
func (s LineSet) Parse() (lines []int, err error) {
	const maxLineCount = 1 << 20
	for text := range strings.FieldsFuncSeq(string(s), func(c rune) bool { return c == ',' }) {
		firstText, lastText, isRange := strings.Cut(text, "-")
		if !isRange {
			lastText = firstText
		}
		first, firstErr := strconv.ParseInt(firstText, 10, 32)
		last, lastErr := strconv.ParseInt(lastText, 10, 32)
		if firstErr != nil || lastErr != nil || last < first || int64(len(lines))+last-first > maxLineCount {
			return nil, fmt.Errorf("invalid range of lines %q", text)
		}
		for line := first; line <= last; line++ {
			lines = append(lines, int(line))
		}
	}
	return lines, nil
}
