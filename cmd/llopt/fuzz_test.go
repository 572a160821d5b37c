package main

import (
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"llopt/test/testenv"
)

var mutations = flag.Int("mutations", 10, "how many mutants of each sample TestMutatedSamples tries")

func loadSamples(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("../../testdata/*.ll")
	for _, path := range append(paths, "../../internal/llfile/testdata/syntax.ll") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, regexp.MustCompile(`(?m)^\s*;.*\n`).ReplaceAllString(string(text), ""))
	}
	return texts
}

// checkNoPanic expects all passes to succeed on src, without a panic, unless LLVM rejects it too.
func checkNoPanic(t *testing.T, src string) {
	var stderr strings.Builder
	code := run([]string{"-remarks"}, strings.NewReader(src), io.Discard, &stderr)
	if code == exitOK && !strings.Contains(stderr.String(), "internal failure") {
		return
	}
	oracle := exec.CommandContext(t.Context(), testenv.Tool(t, "llvm-as-22"), "-disable-output")
	if oracle.Stdin = strings.NewReader(src); oracle.Run() == nil {
		path := filepath.Join(t.ArtifactDir(), "input.ll")
		must(t, os.WriteFile(path, []byte(src), 0o644))
		t.Errorf("exit %d on %s (go test -artifacts keeps it):\n%.1000s", code, path, &stderr)
	}
}

func FuzzCommand(f *testing.F) {
	for _, src := range loadSamples(f) {
		f.Add(src)
	}
	f.Fuzz(checkNoPanic)
}

// getTokenKind classifies tokens into numbers, integer types, other words, and the rest by their first byte.
func getTokenKind(token string) string {
	switch digits := "-0123456789"; {
	case strings.Trim(token, digits) == "":
		return "number"
	case strings.TrimRight(token, digits) == "i":
		return "integer type"
	case 'a' <= token[0] && token[0] <= 'z':
		return "word"
	}
	return token[:1]
}

// TestMutatedSamples swaps whole tokens for others of their kind. Unlike the fuzzer's changes of bytes,
// that often gets past the parser, and so gives the passes odd input.
func TestMutatedSamples(t *testing.T) {
	t.Setenv("LLOPT_STRICT", "1")
	token := regexp.MustCompile(`[%@!#]?(?:"[^"]*"|[-\w.$]+)|[^\s]`)
	random := rand.New(rand.NewPCG(1, 2))
	for _, src := range loadSamples(t) {
		spans := token.FindAllStringIndex(src, -1)
		for range *mutations {
			i := random.IntN(len(spans))
			old := src[spans[i][0]:spans[i][1]]
			nearby := slices.Clone(spans[max(i-60, 0):min(i+60, len(spans))])
			random.Shuffle(len(nearby), func(a, b int) { nearby[a], nearby[b] = nearby[b], nearby[a] })
			with := ""
			if j := slices.IndexFunc(nearby, func(at []int) bool {
				return src[at[0]:at[1]] != old && getTokenKind(src[at[0]:at[1]]) == getTokenKind(old)
			}); j >= 0 {
				with = src[nearby[j][0]:nearby[j][1]]
			}
			checkNoPanic(t, src[:spans[i][0]]+with+src[spans[i][1]:])
		}
	}
}
