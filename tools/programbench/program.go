package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"llopt/test/toolchain"
)

// A program is a recipe with all that its builds depend on.
type program struct {
	*recipe
	cache             *cache
	compilers         map[variant]compiler
	sourceDirectories []string
	cflags            string
}

// The files that a finished build leaves in its directory.
const (
	revisionFile = "build.revision"
	secondsFile  = "build.seconds"
)

func (p *program) getBuildDirectory(v variant) string {
	key := []string{p.code, p.cflags, p.compilers[v].version}
	if p.usesCargo() {
		key = append(key, p.compilers[v].rustcVersion)
	}
	for _, directory := range p.sourceDirectories {
		key = append(key, filepath.Base(directory))
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", key))
	return p.cache.getPath("builds", fmt.Sprintf("%s-%s-%x", p.name, v, digest[:4]))
}

// runScript runs bash code in a variant's directory, after the recipe. A nil stdout discards the output.
func (p *program) runScript(ctx context.Context, v variant, script string, stdout io.Writer) (*os.ProcessState, error) {
	cc, cxx, cargo := p.cache.getWrapperPaths(v)
	simd := "0"
	if v == simdVariant {
		simd = "1"
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "bash", "-ec", `. "$0"`+"\n"+script, p.path)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.getBuildDirectory(v), stdout, &stderr
	cmd.Env = append(os.Environ(), "CC="+cc, "CXX="+cxx, "CFLAGS="+p.cflags, "CXXFLAGS="+p.cflags, "SIMD="+simd,
		"CARGO="+cargo, "RUSTFLAGS="+convertToRustFlags(p.cflags),
		"INPUTS="+p.cache.getPath("inputs"), "RECIPES="+filepath.Dir(p.path), toolchain.Strict, "LLOPT_CLANG="+toolchain.Latest.Tool("clang"))
	if err := cmd.Run(); err != nil {
		const maxMessageBytes = 2000
		return nil, fmt.Errorf("%q failed in %s: %w\n%s", script, cmd.Dir, err, stderr.Bytes()[max(stderr.Len()-maxMessageBytes, 0):])
	}
	return cmd.ProcessState, nil
}

// build configures a variant once, and compiles it whenever its compiler's revision has changed.
func (p *program) build(ctx context.Context, v variant) error {
	directory, expected := p.getBuildDirectory(v), p.compilers[v].revision
	revision, err := toolchain.ReadFile(directory, revisionFile)
	if err == nil && revision == expected {
		return nil
	}
	fmt.Fprintf(os.Stderr, "bench: building %s (%s)\n", p.name, v)
	if err == nil {
		// A failed compilation leaves objects of two revisions, which must not pass for either.
		err = os.Remove(filepath.Join(directory, revisionFile))
	} else {
		err = p.configure(ctx, v)
	}
	if err != nil {
		return err
	}
	if _, err := p.runScript(ctx, v, `find . \( -name '*.c' -o -name '*.cc' -o -name '*.cpp' \) -exec touch {} +`, nil); err != nil {
		return err
	}
	state, err := p.runScript(ctx, v, "compile_program", nil)
	if err != nil {
		return err
	}
	if err := toolchain.WriteFiles(directory, map[string]string{secondsFile: fmt.Sprint((state.UserTime() + state.SystemTime()).Seconds())}); err != nil {
		return err
	}
	return toolchain.WriteFiles(directory, map[string]string{revisionFile: expected})
}

func (p *program) configure(ctx context.Context, v variant) error {
	directory := p.getBuildDirectory(v)
	if err := os.RemoveAll(directory); err != nil {
		return err
	}
	parent := directory // of the copies
	if len(p.sourceDirectories) == 1 {
		parent = filepath.Dir(directory)
	}
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	// With the original modification times, make does not run autotools again.
	if err := toolchain.RunAll(ctx, toolchain.Cmd("cp", "-a").With(p.sourceDirectories...).With(directory)); err != nil {
		return err
	}
	_, err := p.runScript(ctx, v, "configure_program", nil)
	return err
}

// runTests runs the package's own test suite in llopt's build. It returns false if the recipe has no test_program.
func (p *program) runTests(ctx context.Context) (hasTests bool, err error) {
	var declaration strings.Builder
	if _, err := p.runScript(ctx, lloptVariant, "declare -F test_program || true", &declaration); err != nil || declaration.Len() == 0 {
		return false, err
	}
	// Test runners report failures on standard output, and runScript's error quotes standard error.
	_, err = p.runScript(ctx, lloptVariant, "test_program >&2", nil)
	return true, err
}

func (p *program) readBuildSeconds(v variant) (float64, error) {
	text, err := toolchain.ReadFile(p.getBuildDirectory(v), secondsFile)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(text, 64)
}

// measureWorkloads returns each variant's least user time in milliseconds. The variants alternate, so that all see the same drift.
func (p *program) measureWorkloads(ctx context.Context, roundCount int) (rows []row, err error) {
	if _, err := p.runScript(ctx, clangVariant, "if declare -F prepare_inputs; then prepare_inputs; fi", nil); err != nil {
		return nil, err
	}
	for _, w := range p.workloads {
		if err := p.compareOutputs(ctx, w); err != nil {
			return nil, err
		}
		r := newRow(p.name + "." + w.name)
		for _, v := range slices.Repeat(p.listVariants(), roundCount) {
			state, err := p.runScript(ctx, v, w.command, nil)
			if err != nil {
				return nil, err
			}
			r.addTime(v, 1e3*state.UserTime().Seconds())
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// compareOutputs leaves out gcc and hand-written SIMD, which may round differently.
func (p *program) compareOutputs(ctx context.Context, w workload) error {
	var digests [2][]byte
	for i, v := range []variant{clangVariant, lloptVariant} {
		hash := sha256.New()
		if _, err := p.runScript(ctx, v, w.command, hash); err != nil {
			return err
		}
		digests[i] = hash.Sum(nil)
	}
	if !bytes.Equal(digests[0], digests[1]) {
		return fmt.Errorf("%s.%s: the output of %q in %s differs from that in %s", p.name, w.name, w.command, p.getBuildDirectory(lloptVariant), p.getBuildDirectory(clangVariant))
	}
	return nil
}

// measureFunctions returns checkasm's cycles. It fails if a C function disagrees with its assembly.
func (p *program) measureFunctions(ctx context.Context, roundCount int) (rows []row, err error) {
	for _, v := range slices.Repeat(compiledVariants, roundCount) {
		var output strings.Builder
		if _, err := p.runScript(ctx, v, p.checkasm.command, &output); err != nil {
			return nil, err
		}
		rows = addCheckasmTimes(rows, p.name, v, output.String())
	}
	if rows = p.checkasm.selectRows(rows); len(rows) == 0 {
		return nil, fmt.Errorf("%s: %q timed no function in both C and assembly", p.name, p.checkasm.command)
	}
	return rows, nil
}

// checkasmLine matches a function, the instruction set of one implementation, and its cycles.
var checkasmLine = regexp.MustCompile(`(?m)^(\S+?)_(c|(?:mmx|s?sse|avx|bmi|fma|lzcnt)\w*): +(\d+(?:\.\d+)?)`)

// addCheckasmTimes counts each C function for the variant v, and its fastest assembly for simdVariant.
func addCheckasmTimes(rows []row, programName string, v variant, output string) []row {
	for _, match := range checkasmLine.FindAllStringSubmatch(output, -1) {
		name := programName + "." + match[1]
		index := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if index < 0 {
			index, rows = len(rows), append(rows, newRow(name))
		}
		cycles, _ := strconv.ParseFloat(match[3], 64) // checkasmLine matches only numbers
		if match[2] == "c" {
			rows[index].addTime(v, cycles)
		} else {
			rows[index].addTime(simdVariant, cycles)
		}
	}
	return rows
}

// selectRows decides by clang's time, so that llopt cannot change the set. A lower bound keeps timer noise out of the ratios.
func (c *checkasm) selectRows(rows []row) []row {
	rows = slices.DeleteFunc(rows, func(r row) bool {
		return len(r.times) < len(allVariants) || r.times[clangVariant] < c.minCycles || c.excluded != nil && c.excluded.MatchString(r.name)
	})
	for _, r := range rows {
		for v, cycles := range r.times {
			r.times[v] = max(cycles, c.minCycles/10)
		}
	}
	return rows
}
