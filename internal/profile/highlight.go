package profile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A token is a part of one source line. Class is its CSS class, or "".
type token struct{ Class, Text string }

// getTokenPattern returns a pattern for C, C++ and Rust, whose groups are named for CSS classes.
// A highlighting library would load its lexers at each start of llopt, which a build does for each file.
var getTokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?P<comment>//.*|/\*(?s:.*?)\*/)` +
		`|(?P<string>"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.[^'\n]{0,8})')` +
		`|(?P<directive>(?m:^)[ \t]*#[ \t]*[a-z]+)` +
		`|(?P<number>\d(?:[\w']|\.\d)*)` +
		`|(?P<keyword>[\pL_][\pL\d_]*)`)
})

const (
	commonKeywords = "bool break char const continue else enum extern false for if return static struct true union while"
	cKeywords      = "auto case class constexpr default delete do double float goto inline int long namespace new nullptr operator private public " +
		"register restrict short signed sizeof switch template this typedef typename unsigned using virtual void volatile"
	rustKeywords = "as async await dyn f32 f64 fn i16 i32 i64 i8 impl in isize let loop match mod move mut pub ref self trait type " +
		"u16 u32 u64 u8 unsafe use usize where"
)

// highlightSource returns the tokens of each line of text, which is the content of the file at path.
func highlightSource(path, text string) [][]token {
	keywords := strings.Fields(commonKeywords + " " + cKeywords)
	if strings.HasSuffix(path, ".rs") {
		keywords = strings.Fields(commonKeywords + " " + rustKeywords)
	}
	text = strings.TrimSuffix(strings.ToValidUTF8(strings.ReplaceAll(text, "\r\n", "\n"), "\uFFFD"), "\n")
	lines := [][]token{nil}
	addToken := func(class, text string) {
		for i, part := range strings.Split(text, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			if part != "" {
				lines[len(lines)-1] = append(lines[len(lines)-1], token{class, part})
			}
		}
	}
	pattern, end := getTokenPattern(), 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		group := 1 + slices.IndexFunc(match[2:], func(index int) bool { return index >= 0 })/2
		class, matched := pattern.SubexpNames()[group], text[match[0]:match[1]]
		if class != "keyword" || slices.Contains(keywords, matched) {
			addToken("", text[end:match[0]])
			addToken(class, matched)
			end = match[1]
		}
	}
	addToken("", text[end:])
	return lines
}
