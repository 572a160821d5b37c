package driver

import (
	"slices"
	"strings"
)

// A job is one command line that clang's driver would run.
type job []string

// A listing is the output of clang -###: the driver's reading of its own
// flags, response files and configuration files.
type listing struct {
	text     string
	jobs     []job
	messages string // the driver's warnings
	failed   bool   // the driver found an error
}

func parseListing(text string) listing {
	l := listing{text: text}
	for text != "" {
		if strings.HasPrefix(text, ` "`) {
			var j job
			j, text = cutJob(text)
			l.jobs = append(l.jobs, j)
			continue
		}
		var line string
		line, text, _ = strings.Cut(text, "\n")
		switch {
		case strings.Contains(line, "warning: "), strings.Contains(line, "note: "):
			l.messages += line + "\n"
		case strings.Contains(line, "error: "):
			l.failed = true // Before version 17 the exit code does not show it.
		}
	}
	return l
}

// cutJob reads one job. Each word is in double quotes, where a backslash
// protects the next byte and a newline stands for itself.
func cutJob(text string) (j job, rest string) {
	for strings.HasPrefix(text, ` "`) {
		var word []byte
		i := 2
		for ; i < len(text) && text[i] != '"'; i++ {
			if text[i] == '\\' && i+1 < len(text) {
				i++
			}
			word = append(word, text[i])
		}
		j, text = append(j, string(word)), text[min(i+1, len(text)):]
	}
	return j, strings.TrimPrefix(text, "\n")
}

// isFrontEnd reports whether j is clang -cc1 on one input, which the driver
// always puts last: "-x", language, file.
func (j job) isFrontEnd() bool { return len(j) > 4 && j[1] == "-cc1" && j[len(j)-3] == "-x" }

func (j job) language() string { return j[len(j)-2] }
func (j job) input() string    { return j[len(j)-1] }

// getValue returns the word after the last occurrence of flag, or "".
func (j job) getValue(flag string) string {
	for i := len(j) - 2; i > 0; i-- {
		if j[i] == flag {
			return j[i+1]
		}
	}
	return ""
}

// findFlag returns the first flag that starts with any of prefixes, or "".
func (j job) findFlag(prefixes ...string) string {
	if i := slices.IndexFunc(j, hasAnyPrefix(prefixes...)); i >= 0 {
		return j[i]
	}
	return ""
}

// without returns j less the flags that start with any of prefixes.
func (j job) without(prefixes ...string) job { return j.drop(hasAnyPrefix(prefixes...)) }

// drop returns j less the flags that match. A value such as the "-v" of
// "-target-feature -v" only looks like a flag.
func (j job) drop(match func(flag string) bool) job {
	var kept job
	for i, word := range j {
		if i == 0 || j[i-1] == "-target-feature" || j[i-1] == "-mllvm" || !match(word) {
			kept = append(kept, word)
		}
	}
	return kept
}

// withoutPair returns j less each occurrence of flag and the word after it.
func (j job) withoutPair(flag string) job {
	if i := slices.Index(j, flag); i >= 0 && i+1 < len(j) {
		return slices.Concat(j[:i], j[i+2:].withoutPair(flag))
	}
	return j
}

// with returns a front-end job with more flags. In clang -cc1 the last -o wins.
func (j job) with(flags ...string) job {
	return slices.Insert(slices.Clone(j), len(j)-3, flags...)
}

// emitting returns a front-end job that writes another form to standard output.
func (j job) emitting(action string) job {
	return j.drop(isCodeAction).with(action, "-o", "-")
}

// readingIR returns a front-end job that takes IR from standard input, and
// leaves the reports and the dependency file to the job that read the source.
func (j job) readingIR() job {
	return slices.Concat(j[:len(j)-2], job{"ir", "-"}).withoutReports()
}

func hasAnyPrefix(prefixes ...string) func(string) bool {
	return func(word string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(word, p) })
	}
}
