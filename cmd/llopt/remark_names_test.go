package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/llfile"
	"llopt/pass"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

// A remarkCase runs llopt on a file of testdata, whose function of the same name must get the remark.
type remarkCase struct {
	file, flags, clangFlags string
	// run replaces the other fields for a remark that they cannot produce. It writes the remarks to yamlPath.
	run func(t *testing.T, yamlPath string)
	// isForModule says that the remark names no function.
	isForModule bool
}

const (
	remarksC  = "testdata/remarks.c"
	remarksIR = "testdata/remarks.ll"
)

var remarkCases = map[string]remarkCase{
	"Vectorized":    {file: remarksC},
	"Interleaved":   {file: remarksC, flags: "-multiversion=off"},
	"Restructured":  {file: remarksC},
	"AlreadyVector": {file: remarksC},
	"InnerLoop":     {file: remarksC},
	"IndexSplit":    {file: remarksC},
	"Inlined":       {file: remarksC, clangFlags: "-mllvm -inline-threshold=-100000"},
	"Unguarded":     {file: remarksC, flags: "-passes=predicate"},
	"KeepsOrder":    {file: remarksC},

	"Target":          {file: remarksC, clangFlags: "--target=riscv64-linux-gnu -march=rv64gc"},
	"Sanitizer":       {file: remarksC, clangFlags: "-fsanitize=thread -fno-sanitize-ignorelist"},
	"Setjmp":          {file: remarksC},
	"Disabled":        {file: remarksC},
	"OptimizeForSize": {file: remarksC},
	"BisectLimit":     {file: remarksC, flags: "-bisect-limit=0"},

	"Call":                   {file: remarksC},
	"ExactFunction":          {file: remarksC},
	"Volatile":               {file: remarksC},
	"UnsupportedType":        {file: remarksC},
	"UnsupportedInstruction": {file: remarksC},
	"ControlFlow":            {file: remarksC},
	"TooLarge":               {file: remarksC},
	"TooDeep":                {file: remarksC},
	"InnerStore":             {file: remarksC},
	"InnerExit":              {file: remarksC},
	"MixedTypes":             {file: remarksIR},
	"NoExit":                 {file: remarksC},
	"NoWork":                 {file: remarksIR},

	"MayOverlap":   {file: remarksC},
	"Dependence":   {file: remarksC},
	"Recurrence":   {file: remarksC},
	"EarlyExit":    {file: remarksC},
	"Merge":        {file: remarksC},
	"NeedsMask":    {file: remarksC, flags: "-predicate=off"},
	"NoVectorForm": {file: remarksC},

	"Unprofitable": {file: remarksC},
	"Short":        {file: remarksC},
	"ShortSearch":  {file: remarksC},
	"Cold":         {file: remarksIR},

	"Weighted":        {file: remarksIR},
	"HintReturned":    {file: remarksIR},
	"HasProfile":      {file: remarksIR},
	"NoBranch":        {file: remarksIR},
	"NoExpectedValue": {file: remarksIR},

	"BranchFolded":  {file: remarksIR},
	"SelectFolded":  {file: remarksIR},
	"BlocksRemoved": {file: remarksIR},
	"LoopRemoved":   {file: remarksIR},

	"Multiversioned":     {file: remarksC, clangFlags: "-march=x86-64"},
	"OptNone":            {file: remarksC},
	"Unsupported":        {file: remarksIR},
	"UnknownInstruction": {file: remarksIR},
	"InternalFailure":    {run: runPanickingPass},
	"Skipped":            {run: runDebugBuild, isForModule: true},
	"Remark":             {file: remarksIR, flags: "-require-vectorized=NoSuchFunction", isForModule: true},
}

func TestRemarkNamesAreEmitted(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(remarkCases)) {
		t.Run(name, func(t *testing.T) {
			test, yamlPath := remarkCases[name], filepath.Join(t.TempDir(), "remarks.yaml")
			if test.run != nil {
				test.run(t, yamlPath)
			} else {
				t.Setenv("LLOPT_STRICT", "1")
				writeRemarks(t, test.prepareIR(t), test.flags, yamlPath)
			}
			function := name
			if test.isForModule {
				function = "<module>"
			}
			if names := readRemarkNames(t, yamlPath, function); !slices.Contains(names, name) {
				t.Errorf("the function %s has the remarks %q, expected %q among them", function, names, name)
			}
		})
	}
}

func TestManualListsTheRealRemarkNames(t *testing.T) {
	var documented []string
	for _, match := range regexp.MustCompile("(?m)^\\| `([A-Z]\\w+)` \\|").FindAllStringSubmatch(readContent(t, "../../docs/remarks.md"), -1) {
		documented = append(documented, match[1])
	}
	slices.Sort(documented)
	if diff := cmp.Diff(findRemarkNames(t), documented); diff != "" {
		t.Errorf("(-in the code +in docs/remarks.md); a string that is no remark name belongs in otherLiterals:\n%s", diff)
	}
	if diff := cmp.Diff(documented, slices.Sorted(maps.Keys(remarkCases))); diff != "" {
		t.Errorf("(-in docs/remarks.md +in remarkCases):\n%s", diff)
	}
}

// otherLiterals are the strings that findRemarkNames would mistake for remark names.
var otherLiterals = []string{
	"Apple", "DeadArgumentEliminationPass", // in clang's output
	"Args", "Column", "DebugLoc", "File", "Function", "InterleaveCount", "Line", "LloptPass", "Name", "Pass", "String", "VectorizationFactor", // YAML keys
	"LloptChecksum", "LloptInlinedName", "LloptInlinedSymbol", "LloptLines", "LloptPath", "LloptSymbol", "LloptVersion", // likewise
	"Location", "Object", "Outcome", "Time", "Vector", // the columns of llopt profile
}

// findRemarkNames returns the string literals in upper camel case of package remark and of the packages that
// import it, sorted. Matching literals instead of calls also finds a name that reaches its remark indirectly.
func findRemarkNames(t *testing.T) []string {
	t.Helper()
	listing, err := toolchain.Cmd("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}} ;{{.Dir}};{{join .GoFiles " "}}`, ".").Output(t.Context())
	must(t, err)
	namePattern, names := regexp.MustCompile(`^"([A-Z][a-z][A-Za-z]*)"$`), map[string]bool{}
	for line := range strings.Lines(listing) {
		fields := strings.Split(line, ";")
		if !slices.Contains(strings.Fields(fields[0]), "llopt/internal/remark") {
			continue
		}
		for fileName := range strings.FieldsSeq(fields[2]) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(fields[1], fileName), nil, parser.SkipObjectResolution)
			must(t, err)
			for node := range ast.Preorder(file) {
				if literal, ok := node.(*ast.BasicLit); ok {
					if match := namePattern.FindStringSubmatch(literal.Value); match != nil && !slices.Contains(otherLiterals, match[1]) {
						names[match[1]] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// compiledRemarksC caches the IR of remarksC, by clangFlags.
var compiledRemarksC = map[string]string{}

// prepareIR returns the text of the case's file, or for C what clang makes of it.
func (c remarkCase) prepareIR(t *testing.T) string {
	t.Helper()
	if c.file != remarksC {
		return readContent(t, c.file)
	}
	if compiledRemarksC[c.clangFlags] == "" {
		clang := toolchain.Cmd(testenv.Tool(t, toolchain.Latest.Tool("clang")), "--target=x86_64-linux-gnu", "-march=x86-64-v3", "-O1", "-S", "-emit-llvm")
		text, err := clang.With(strings.Fields(c.clangFlags)...).With(c.file, "-o", "-").Output(t.Context())
		must(t, err)
		compiledRemarksC[c.clangFlags] = text
	}
	return compiledRemarksC[c.clangFlags]
}

func writeRemarks(t *testing.T, input, flags, yamlPath string) {
	t.Helper()
	var stderr strings.Builder
	if code := run(append(strings.Fields(flags), "-o", os.DevNull, "-remarks-output", yamlPath), strings.NewReader(input), &stderr, &stderr); code != exitOK {
		t.Fatalf("exit code %d: %s", code, &stderr)
	}
}

var nameAndFunction = regexp.MustCompile(`(?m)^Name: '(\w+)'\n(?:DebugLoc: .*\n)?Function: '(.*)'$`)

func readRemarkNames(t *testing.T, yamlPath, function string) (names []string) {
	t.Helper()
	for _, match := range nameAndFunction.FindAllStringSubmatch(readContent(t, yamlPath), -1) {
		if match[2] == function {
			names = append(names, match[1])
		}
	}
	return names
}

// panickingPass stands for a pass with a bug, since no known input causes an internal failure.
type panickingPass struct{}

func (panickingPass) IsCandidate(*llfile.Func) bool      { return true }
func (panickingPass) NewVisitor(*pass.Func) pass.Visitor { panic("injected failure") }

func runPanickingPass(t *testing.T, yamlPath string) {
	original := passTable
	t.Cleanup(func() { passTable = original })
	passTable = []passRow{{name: "panic", point: original[0].point, build: func(setup) (pass.Pass, error) { return panickingPass{}, nil }}}
	t.Setenv("LLOPT_STRICT", "")
	writeRemarks(t, "define void @InternalFailure() {\n  ret void\n}\n", "", yamlPath)
}

func runDebugBuild(t *testing.T, yamlPath string) {
	directory := t.TempDir()
	build := toolchain.Cmd(testenv.Llopt(t), "cc", "-mllopt", "-remarks-output="+directory, "-O0", "-S", remarksC, "-o", os.DevNull)
	_, err := build.Setenv("LLOPT_CLANG=" + testenv.Tool(t, toolchain.Latest.Tool("clang"))).Output(t.Context())
	must(t, err)
	paths, err := filepath.Glob(filepath.Join(directory, "*.opt.yaml"))
	if must(t, err); len(paths) != 1 {
		t.Fatalf("llopt cc wrote the files %q, expected one", paths)
	}
	must(t, os.Rename(paths[0], yamlPath))
}
