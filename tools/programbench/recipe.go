package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A recipe is a bash file that defines configure_program, compile_program and optionally
// prepare_inputs and test_program. Its "# key: value" lines say what to fetch and what to time.
type recipe struct {
	name, path string
	// packageNames are source packages. A build runs in a copy of the only one, or in a directory that holds a copy of each.
	packageNames []string
	// group names the programs that have a summary line in common.
	group string
	// code is all that a build depends on: the text without comments, and the files that it names in $RECIPES.
	code      string
	workloads []workload
	checkasm  *checkasm // nil if the recipe has workloads
}

// A workload is a command that writes its result to standard output.
type workload struct{ name, command string }

// A checkasm is a command that checks and times each function of a library.
type checkasm struct {
	command string
	// minCycles drops the functions that are below the timer's resolution in clang's build.
	minCycles float64
	excluded  *regexp.Regexp // nil for none
}

var (
	fieldLine    = regexp.MustCompile(`(?m)^# (package|group|workload|checkasm|minimum|exclude): (.*)$`)
	commentLine  = regexp.MustCompile(`(?m)^#.*\n`)
	companionUse = regexp.MustCompile(`\$RECIPES/([\w.-]+)`)
)

// findRecipes resolves names in directory, and paths. With no names, it returns each recipe there that has workloads.
func findRecipes(directory string, names []string) (recipes []*recipe, err error) {
	paths, err := filepath.Glob(filepath.Join(directory, "*.sh"))
	if err != nil {
		return nil, err
	}
	var known []string
	for _, path := range paths {
		known = append(known, getRecipeName(path))
	}
	selected := names
	if len(names) == 0 {
		selected = known
	}
	for i, name := range selected {
		path := name
		if index := slices.Index(known, name); index >= 0 {
			path = paths[index]
		}
		r, err := readRecipe(path)
		switch {
		case errors.Is(err, os.ErrNotExist) && filepath.Ext(path) != ".sh":
			return nil, fmt.Errorf("unknown recipe %q; there are %s", name, strings.Join(known, ", "))
		case err != nil:
			return nil, err
		case slices.Index(selected, name) == i && (len(names) > 0 || r.checkasm == nil):
			recipes = append(recipes, r)
		}
	}
	return recipes, nil
}

func getRecipeName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".sh") }

func readRecipe(path string) (*recipe, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := parseRecipe(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.name, r.path = getRecipeName(path), path
	for _, match := range companionUse.FindAllStringSubmatch(r.code, -1) {
		companion, err := os.ReadFile(filepath.Join(filepath.Dir(path), match[1]))
		if err != nil {
			return nil, err
		}
		r.code += string(companion)
	}
	return r, nil
}

func parseRecipe(text string) (*recipe, error) {
	r, test := &recipe{group: "other", code: commentLine.ReplaceAllString(text, "")}, &checkasm{}
	for _, match := range fieldLine.FindAllStringSubmatch(text, -1) {
		var err error
		switch key, value := match[1], match[2]; key {
		case "package":
			r.packageNames = append(r.packageNames, strings.Fields(value)...)
		case "group":
			r.group = value
		case "workload":
			name, command, ok := strings.Cut(value, ": ")
			if r.workloads = append(r.workloads, workload{name, command}); !ok {
				err = errors.New(`expected "NAME: COMMAND"`)
			}
		case "checkasm":
			test.command, r.checkasm = value, test
		case "minimum":
			test.minCycles, err = strconv.ParseFloat(value, 64)
		case "exclude":
			test.excluded, err = regexp.Compile(value)
		}
		if err != nil {
			return nil, fmt.Errorf("%q: %w", match[0], err)
		}
	}
	if len(r.packageNames) == 0 || (len(r.workloads) == 0) == (r.checkasm == nil) {
		return nil, errors.New(`expected a "# package:" line, and either "# workload:" lines or a "# checkasm:" line`)
	}
	return r, nil
}

func (r *recipe) usesCargo() bool { return strings.Contains(r.code, "$CARGO") }

// listVariants includes the build with hand-written SIMD if the recipe can switch that on, and gcc's unless the program is in Rust.
func (r *recipe) listVariants() []variant {
	return slices.DeleteFunc(slices.Clone(allVariants), func(v variant) bool {
		return v == simdVariant && !strings.Contains(r.code, "$SIMD") || v == gccVariant && r.usesCargo()
	})
}
