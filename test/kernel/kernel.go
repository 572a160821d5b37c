// Package kernel builds the small loops of testdata/kernels with and without llopt, checks that
// the builds agree, and times them beside clang and gcc.
//
// A kernel is one function in C, C++ or Rust, named as its file, under comments that say how to call it:
//
//	// run: find(ia, n, 5000)           a call on the arrays of harness.h; all are checked, the first is timed
//	// setup: if (at < n) ia[at] = 5000;  prepares the data; `at` is where a search should end
//	// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
//	// float: reorder                    float arithmetic may be reassociated
//	// float: approximate                math functions may be approximated too
//	// c: int find(const int *, size_t) the signature in C, for Rust and C++
package kernel

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"llopt/test/toolchain"
)

// A Language is named by its files' extension.
type Language string

// The languages of kernels.
const (
	C    Language = ".c"
	CXX  Language = ".cpp"
	Rust Language = ".rs"
)

// CoreGroups are the directories with one kind of loop each, which give the headline figures.
var CoreGroups = []string{"reduce", "map", "integer", "select", "search", "scan", "shuffle", "nested"}

// A Kernel is one source file.
type Kernel struct {
	Name, Group  string
	Language     Language
	Path, Source string
	Reorder      bool
	Approximate  bool
	signature    string
	setup, runs  []string
}

// GetDirectory returns the directory of the project's kernels.
func GetDirectory() (string, error) {
	root, err := toolchain.Root()
	return filepath.Join(root, "testdata", "kernels"), err
}

// Find loads kernels. Each word is a file, a directory, or the name of one of the project's
// groups or kernels; "all" is all of the project's.
func Find(words ...string) ([]*Kernel, error) {
	dir, err := GetDirectory()
	if err != nil {
		return nil, err
	}
	var kernels []*Kernel
	for _, word := range words {
		top, name := dir, word
		if word == "all" {
			name = ""
		} else if _, err := os.Stat(word); err == nil {
			top, name = word, ""
		}
		found, err := loadKernels(top)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(k *Kernel) bool { return name != "" && k.Name != name && k.Group != name })
		if len(found) == 0 {
			return nil, fmt.Errorf("%s names no kernel", word)
		}
		kernels = append(kernels, found...)
	}
	return kernels, nil
}

func loadKernels(top string) (kernels []*Kernel, err error) {
	err = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "harness.c" || !slices.Contains([]Language{C, CXX, Rust}, Language(filepath.Ext(path))) {
			return err
		}
		k, err := readKernel(path)
		kernels = append(kernels, k)
		return err
	})
	return kernels, err
}

func readKernel(path string) (*Kernel, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	k := &Kernel{Group: filepath.Base(filepath.Dir(path)), Language: Language(filepath.Ext(path)), Path: path, Source: string(source)}
	k.Name = strings.TrimSuffix(filepath.Base(path), string(k.Language))
	k.Approximate = slices.Contains(k.getField("float"), "approximate")
	k.Reorder = k.Approximate || slices.Contains(k.getField("float"), "reorder")
	k.setup, k.runs = k.getField("setup"), k.getField("run")
	signatures := append(k.getField("c"), k.findMatches(`^(?:extern "C" )?(\w.*\b`+regexp.QuoteMeta(k.Name)+`\([^)]*\))`)...)
	if len(k.runs) == 0 || len(signatures) == 0 {
		return nil, fmt.Errorf("%s: a kernel needs a `// run:` line and a function named %s", path, k.Name)
	}
	k.signature = signatures[0]
	return k, nil
}

func (k *Kernel) String() string { return k.Group + "/" + k.Name }

func (k *Kernel) getFileName() string { return k.Name + string(k.Language) }

func (k *Kernel) getField(key string) []string { return k.findMatches(`^// ` + key + `: (.*?)\s*$`) }

func (k *Kernel) findMatches(pattern string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?m)"+pattern).FindAllStringSubmatch(k.Source, -1) {
		found = append(found, match[1])
	}
	return found
}

// generateCaller returns the C file that defines what harness.h leaves to each kernel.
func (k *Kernel) generateCaller() string {
	var calls []string
	var cases strings.Builder
	for i, run := range k.runs {
		call := strings.Replace(run, k.Name, "((kernel *)b)", 1)
		if !strings.HasPrefix(k.signature, "void ") {
			call = "KEEP(r, " + call + ")"
		}
		calls = append(calls, call)
		fmt.Fprintf(&cases, "    if (which == %d) %s;\n", i, call)
	}
	return fmt.Sprintf(`#include "harness.h"
typedef %s;
const int calls = %d;
const bool reorder = %t;
void setup(size_t n, size_t at) { %s }
void call(int which, build *b, size_t n, result *r) {
%s}
void repeat(build *b, const size_t *lengths, int count, result *r) {
    for (int i = 0; i < count; i++) { size_t n = lengths[i]; %s; }
}
`, strings.Replace(k.signature, k.Name, "kernel", 1), len(calls), k.Reorder, strings.Join(k.setup, " "), &cases, calls[0])
}
