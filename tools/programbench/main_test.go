package main

import (
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"llopt/test/toolchain"
)

func TestFindRecipes(t *testing.T) {
	defaults, err := findRecipes("recipes", nil)
	if err != nil || len(defaults) == 0 || slices.ContainsFunc(defaults, func(r *recipe) bool { return len(r.workloads) == 0 }) {
		t.Errorf("found %d default recipes, expected only those with workloads; error %v", len(defaults), err)
	}
	named, err := findRecipes("recipes", []string{"x264-dsp", "recipes/zlib.sh", "x264-dsp"})
	if err != nil || len(named) != 2 || named[0].checkasm == nil || !slices.Equal(named[1].packageNames, []string{"zlib"}) {
		t.Errorf("found %v, expected x264-dsp and zlib; error %v", named, err)
	}
	if _, err := findRecipes("recipes", []string{"absent"}); err == nil || !strings.Contains(err.Error(), "libyuv") {
		t.Errorf("error %v, expected one that lists the recipes", err)
	}
}

func TestParseRecipeRejectsBadFields(t *testing.T) {
	for _, text := range []string{
		"# workload: a: true\n", "# package: p\n", "# package: p\n# workload: true\n", "# package: p\n# workload: a: true\n# checkasm: true\n",
		"# package: p\n# checkasm: true\n# minimum: few\n", "# package: p\n# checkasm: true\n# exclude: (\n",
	} {
		if _, err := parseRecipe(text); err == nil {
			t.Errorf("parseRecipe(%q) succeeded, expected an error", text)
		}
	}
}

func TestConvertToSourceEntries(t *testing.T) {
	for text, expected := range map[string]string{
		"deb [arch=amd64] file:/a stable main\n# deb file:/b stable main\n": "deb-src [arch=amd64] file:/a stable main\n# deb file:/b stable main\n",
		"deb-src file:/a stable main\n":                                     "deb-src file:/a stable main\n",
		"Types: deb\nURIs: file:/a\n\nTypes: deb deb-src\n":                 "Types: deb-src\nURIs: file:/a\n\nTypes: deb-src\n",
	} {
		if actual := convertToSourceEntries(text); actual != expected {
			t.Errorf("convertToSourceEntries(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestCheckasmRows(t *testing.T) {
	const common = "dc_c_c: 900\ndc_c_sse2: 80\ndc_c_avx2_fast: 5\nshort_c: 99\nshort_mmx2: 20\nonly_c: 500\ncopy_c: 500\ncopy_ssse3: 50\n"
	var rows []row
	for _, v := range compiledVariants {
		rows = addCheckasmTimes(rows, "p", v, common)
	}
	rows = addCheckasmTimes(rows, "p", lloptVariant, "dc_c_c: 450\n")
	rows = (&checkasm{minCycles: 100, excluded: regexp.MustCompile("copy")}).selectRows(rows)
	expected := map[variant]float64{clangVariant: 900, gccVariant: 900, lloptVariant: 450, simdVariant: 10}
	if len(rows) != 1 || rows[0].name != "p.dc_c" || !maps.Equal(rows[0].times, expected) {
		t.Errorf("rows %v, expected only p.dc_c with %v", rows, expected)
	}
}

func TestSummaryCountsEachProgramOnce(t *testing.T) {
	faster := row{"faster", map[variant]float64{clangVariant: 16, gccVariant: 4, lloptVariant: 2, simdVariant: 1}}
	slower := row{"slower", map[variant]float64{clangVariant: 1, gccVariant: 3, lloptVariant: 2}}
	const total = "programs=2 over_peer=1.00 over_clang=2.00 of_simd=0.50 slower=1 build_time=3.00"
	for secondGroup, expected := range map[string]string{
		"a": total,
		"b": "group=a programs=1 over_peer=2.00 over_clang=8.00 of_simd=0.50 slower=0 build_time=3.00\n" +
			"group=b programs=1 over_peer=0.50 over_clang=0.50 of_simd=- slower=1 build_time=-\n" + total,
	} {
		results := []programResult{{"program", "a", []row{faster, faster, faster}, 3}, {"other", secondGroup, []row{slower}, math.NaN()}}
		if actual := formatSummaries(results); actual != expected {
			t.Errorf("summary %q, expected %q", actual, expected)
		}
	}
}

// newTestProgram returns a program whose recipe has the given text, and whose source directory holds only that recipe.
func newTestProgram(t *testing.T, recipeText string) *program {
	t.Helper()
	directory := t.TempDir()
	requireSuccess(t, toolchain.WriteFiles(directory, map[string]string{"recipe.sh": recipeText}))
	r, err := readRecipe(filepath.Join(directory, "recipe.sh"))
	requireSuccess(t, err)
	return &program{recipe: r, cache: &cache{directory: t.TempDir()}, compilers: map[variant]compiler{}, sourceDirectories: []string{directory}}
}

func TestTestAll(t *testing.T) {
	const common = "# package: none\n# workload: a: true\nconfigure_program() { :; }\ncompile_program() { touch compiled; }\n"
	passing, untested := newTestProgram(t, common+"test_program() { cp compiled tested; }\n"), newTestProgram(t, common)
	failing := newTestProgram(t, common+"test_program() { echo 1 case failed; false; true; }\n")
	if err := testAll(t.Context(), []*program{failing, passing}); err == nil || !strings.Contains(err.Error(), "1 case failed") {
		t.Errorf("error %v, expected one with the output of test_program", err)
	}
	_, err := os.Stat(filepath.Join(passing.getBuildDirectory(lloptVariant), "tested"))
	requireSuccess(t, err)
	requireSuccess(t, testAll(t.Context(), []*program{passing, untested}))
}

// TestBuildAndCompare uses a recipe whose build only records its steps.
func TestBuildAndCompare(t *testing.T) {
	p := newTestProgram(t, `# package: none
# workload: steps: cat steps
configure_program() { echo configure >>steps; }
compile_program() { echo compile >>steps; }
`)
	for range 2 {
		requireSuccess(t, buildAll(t.Context(), []*program{p}, (*program).listVariants))
	}
	if rows, err := p.measureWorkloads(t.Context(), 1); err != nil || len(rows) != 1 || len(rows[0].times) != len(compiledVariants) {
		t.Fatalf("rows %v, expected one with a time for each compiler; error %v", rows, err)
	}

	p.compilers[lloptVariant] = compiler{revision: "new"}
	requireSuccess(t, buildAll(t.Context(), []*program{p}, (*program).listVariants))
	for v, expected := range map[variant]string{clangVariant: "configure\ncompile\n", lloptVariant: "configure\ncompile\ncompile\n"} {
		if steps, err := os.ReadFile(filepath.Join(p.getBuildDirectory(v), "steps")); string(steps) != expected {
			t.Errorf("%s ran the steps %q, expected %q; error %v", v, steps, expected, err)
		}
	}
	if _, err := p.measureWorkloads(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "differs") {
		t.Errorf("error %v, expected one about different outputs", err)
	}
}

// TestCargoRecipe uses two source packages, and echo in place of cargo.
func TestCargoRecipe(t *testing.T) {
	p := newTestProgram(t, `# package: first second
# workload: a: true
configure_program() { cp second-1.0/name .; }
compile_program() { $CARGO "$RUSTFLAGS" "$(<name)" >command; }
`)
	second := filepath.Join(t.TempDir(), "second-1.0")
	requireSuccess(t, toolchain.WriteFiles(second, map[string]string{"name": "second"}))
	p.sourceDirectories, p.cflags = append(p.sourceDirectories, second), "-O2 -march=znver2 -g"
	variants := []variant{clangVariant, lloptVariant}
	for _, v := range variants {
		p.compilers[v] = compiler{cargo: []string{"echo", string(v)}}
	}
	requireSuccess(t, p.cache.writeCompilerWrappers(p.compilers))
	requireSuccess(t, buildAll(t.Context(), []*program{p}, (*program).listVariants))
	for _, v := range variants {
		expected := string(v) + " -Ctarget-cpu=znver2 second\n"
		if actual, err := toolchain.ReadFile(p.getBuildDirectory(v), "command"); actual != expected {
			t.Errorf("the command is %q, expected %q; error %v", actual, expected, err)
		}
	}
	if actual := p.listVariants(); !slices.Equal(actual, variants) {
		t.Errorf("variants %v, expected %v", actual, variants)
	}
	if overPeer := (row{times: map[variant]float64{clangVariant: 6, lloptVariant: 2}}).getRatios()[0]; overPeer != 3 {
		t.Errorf("over_peer is %v with no time for gcc, expected 3", overPeer)
	}
}

func requireSuccess(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
