package fuzz

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"llopt/test/toolchain"
)

// mutationVariable is the environment variable that names the active mutation of a binary from BuildMutant.
const mutationVariable = "LLOPT_MUTATION"

// A Mutation disables one legality check in llopt. If the fuzzer finds no failure, it does not cover that check.
type Mutation struct {
	Name     string
	File     string // relative to the repository's root
	Old, New string // Old occurs once in File, inside a function
	// The choices and the kinds of parts that can show the mistake; all, where they are empty.
	Space Space
	Kinds []string
}

// BuildMutant returns the path of one llopt with all of Mutations, of which Fuzzer.Mutation activates one.
// It leaves the source tree as it is.
func BuildMutant(ctx context.Context) (string, error) {
	sources, err := GenerateMutantSources()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "llopt-mutant-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	files, replacements := map[string]string{}, map[string]string{}
	for path, source := range sources {
		name := fmt.Sprintf("%d.go", len(files))
		files[name], replacements[path] = source, filepath.Join(dir, name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replacements})
	if err != nil {
		return "", err
	}
	files["overlay.json"] = string(overlay)
	if err := toolchain.WriteFiles(dir, files); err != nil {
		return "", err
	}
	return toolchain.BuildLlopt(ctx, "-overlay="+filepath.Join(dir, "overlay.json"))
}

// GenerateMutantSources returns the files that BuildMutant replaces or adds, by absolute path.
// A function gets a mutated copy of its body for each of its mutations:
//
//	func f() T { BODY }   =>   func f() T { if activeMutation == "name" { return func() T { MUTATED BODY }() }; BODY }
func GenerateMutantSources() (map[string]string, error) {
	root, err := toolchain.Root()
	if err != nil {
		return nil, err
	}
	byPath, sources := map[string][]Mutation{}, map[string]string{}
	for _, m := range Mutations {
		path := filepath.Join(root, m.File)
		byPath[path] = append(byPath[path], m)
	}
	for path, mutations := range byPath {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if sources[path], err = insertMutations(file, string(text), mutations); err != nil {
			return nil, err
		}
		sources[filepath.Join(filepath.Dir(path), "active_mutation.go")] = fmt.Sprintf(
			"package %s\n\nimport \"os\"\n\nvar activeMutation = os.Getenv(%q)\n", file.Name, mutationVariable)
	}
	return sources, nil
}

// insertMutations returns text, which is the source of file, with the mutated copies.
func insertMutations(file *ast.File, text string, mutations []Mutation) (string, error) {
	getOffset := func(position token.Pos) int { return int(position - file.FileStart) }
	getText := func(n ast.Node) string { return text[getOffset(n.Pos()):getOffset(n.End())] }
	copies := map[ast.Decl]string{}
	for _, m := range mutations {
		index := slices.IndexFunc(file.Decls, func(d ast.Decl) bool {
			function, ok := d.(*ast.FuncDecl)
			return ok && strings.Contains(getText(function.Body), m.Old)
		})
		if count := strings.Count(text, m.Old); count != 1 || index < 0 {
			return "", fmt.Errorf("mutation %s: %s has %q %d times, expected once and inside a function", m.Name, m.File, m.Old, count)
		}
		function := file.Decls[index].(*ast.FuncDecl)
		body := strings.Replace(getText(function.Body), m.Old, m.New, 1)
		call := fmt.Sprintf("func() %s(); return", body)
		if results := function.Type.Results; results != nil {
			call = fmt.Sprintf("return func() %s %s()", getText(results), body)
		}
		copies[function] += fmt.Sprintf("\nif activeMutation == %q { %s }\n", m.Name, call)
	}
	for _, d := range slices.Backward(file.Decls) {
		if copies[d] != "" {
			start := getOffset(d.(*ast.FuncDecl).Body.Lbrace) + 1
			text = text[:start] + copies[d] + text[start:]
		}
	}
	return text, nil
}
