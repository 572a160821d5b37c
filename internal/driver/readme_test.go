package driver_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"llopt/test/testenv"
)

// readmeBlocks returns the README's code blocks in a language.
func readmeBlocks(p *project, language string) []string {
	text, err := os.ReadFile(filepath.Join(testenv.Root(p), "README.md"))
	p.check(err)
	var blocks []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		p.Fatalf("the README has no %s block", language)
	}
	return blocks
}

func TestReadmeCommands(t *testing.T) {
	p := newProject(t, "")
	p.env = append(p.env, "CHECKOUT="+testenv.Root(t), "OUT="+p.dir, "GOBIN="+p.dir)
	for _, block := range readmeBlocks(p, "sh") {
		printed := p.run(`set -e; cd "$CHECKOUT"; PATH=$OUT:$PATH` + "\n" + strings.ReplaceAll(block, "/tmp/", `"$OUT"/`))
		p.expect(printed, `vectorized loop \(reassociated sum`, `vectorized loop \(argmin`, `vectorized loop \(early exit`)
	}

	// Registers may change with any edit of llopt, but the instructions that the README shows must be there.
	llc := testenv.Tool(t, "llc-22") + " -O3 -o - "
	listings := readmeBlocks(p, "asm")
	for i, input := range []string{`"$CHECKOUT/examples/loops.ll"`, "loops.ll"} {
		p.expect(p.run(llc+input+" | sed -n '/^argmin:/,/^.Lfunc_end/p'"), regexp.MustCompile(`(?m)^\w+`).FindAllString(listings[i], -1)...)
	}
	p.expect(p.run(`cat "$CHECKOUT/examples/loops.c"`), regexp.QuoteMeta(readmeBlocks(p, "c")[0]))
}
