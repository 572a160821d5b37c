package llfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The oldest and the newest version of LLVM whose form this package knows.
const (
	OldestVersion = 14
	NewestVersion = 23
)

// rustReleases gives the first minor version of Rust 1 that came with each LLVM after OldestVersion.
var rustReleases = []int{65, 70, 73, 78, 82, 87, 91, 95}

// newSyntax gives, for a token, the first version that reads it.
var newSyntax = map[string]int{
	"nneg": 18, "disjoint": 18, "dead_on_unwind": 18, "nofpclass": 17,
	"range": 19, "splat": 19, "initializes": 19, "#dbg_value": 19, "#dbg_declare": 19, "#dbg_assign": 19,
	"samesign": 20, "captures": 21, "dead_on_return": 21,
	"ptrtoaddr": 22, "nocreateundeforpoison": 22, "!llvm.errno.tbaa": 22, "target_mem0:": 22,
	"denormal_fpenv": 23, "noipa": 23, "+inf": 23, "-inf": 23, "+qnan": 23, "-qnan": 23,
}

// IsFromRustc reports whether the module names rustc as its producer.
func (m *Module) IsFromRustc() bool {
	return slices.ContainsFunc(splitFields(m.text(m.named["!llvm.ident"])), func(ref string) bool {
		return strings.Contains(m.getNodeText(ref), "rustc version")
	})
}

// guessVersion asks the module who wrote it, and failing that, finds the oldest version that can read
// it. Too low a guess is harmless, because LLVM reads the forms of its predecessors.
func (m *Module) guessVersion() int {
	version := 0
	for _, ref := range splitFields(m.text(m.named["!llvm.ident"])) {
		for _, producer := range m.getFields(ref) {
			version = max(version, parseProducerVersion(producer))
		}
	}
	switch {
	case version > 0:
		return max(version, OldestVersion)
	case m.typedPointers:
		return OldestVersion
	case m.Func("llvm.lifetime.start.p0") != nil && len(m.Func("llvm.lifetime.start.p0").header().params) == 1:
		return 22
	case strings.Contains(m.layout.text, "i128:128-f80"):
		version = 18
	default:
		version = 16
	}
	for l := lexAll(m.src); l.tok != tokEOF && version < NewestVersion; l.next() {
		if l.tok == tokWord && strings.HasPrefix(l.text(), "f0x") {
			version = 23
		} else if l.tok != tokLocal && l.end-l.start > 3 {
			version = max(version, newSyntax[l.text()])
		}
	}
	return version
}

var producerPattern = regexp.MustCompile(`(Apple )?clang version (\d+)|rustc version 1\.(\d+)`)

func parseProducerVersion(ident string) int {
	match := producerPattern.FindStringSubmatch(ident)
	if match == nil || match[1] != "" { // Apple numbers its releases in its own way
		return 0
	}
	if version, err := strconv.Atoi(match[2]); err == nil {
		return version
	}
	minor, _ := strconv.Atoi(match[3])
	version := OldestVersion
	for _, first := range rustReleases {
		if minor >= first {
			version++
		}
	}
	return version
}
