package fuzz

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sys/cpu"

	"llopt/test/toolchain"
)

// A Space lists the choices from which each batch draws its Setting. A repeated choice is likelier.
type Space struct {
	Targets  []string
	Versions []int
	CFlags   []string // how clang makes llopt's input
	Flags    []string // for llopt
	Routes   []string
	Checkers []string
	// Multiversion holds values of -multiversion, which Flags may override. If it is nil, no version is forced either.
	Multiversion []string
}

// The routes from a source to llopt.
const (
	routeIR    = "ir"    // clang -emit-llvm, then llopt
	routeTwice = "twice" // with opt -O2 between the two
	routeCC    = "cc"    // llopt cc
)

// Everything is the default space.
var Everything = Space{
	Targets: []string{
		"native", "native", "native", "x86-64", "x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v3", "x86-64-v3", "x86-64-v4",
		"neon", "dotprod", "sve", "sve", "sve2",
	},
	Versions: []int{14, 16, 19, 22, 22, 22, 22, 23},
	CFlags: []string{
		"-O0", "-O1", "-O1", "-O1 -g", "-O2", "-O2", "-O3 -g", "-O2 -fno-vectorize",
		"-O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops", "-O1 -fno-strict-aliasing", "-O1 -g -mllvm -inline-threshold=-100000",
	},
	// -vector-width vectorizes whatever is legal, however slow the result.
	Flags: []string{
		"", "", "", "", "", "-predicate=on", "-predicate=off", "-passes=predicate",
		"-vector-width=2", "-vector-width=4", "-vector-width=4", "-vector-width=8", "-vector-width=16", "-vector-width=32",
		"-vector-width=4 -predicate=on", "-vector-width=8 -predicate=off", "-speculative-loads=off",
	},
	Routes:   []string{routeIR, routeIR, routeIR, routeTwice, routeCC, routeCC},
	Checkers: []string{"plain", "plain", "plain", "plain", "plain", "plain", "plain", "traps", "tagging", "tagging", "asan", "msan", "valgrind"},
	// Under auto, the default version is mostly the input's code. Only off and the lists vectorize it for the baseline.
	Multiversion: []string{"off", "off", "auto", "auto", "x86-64-v3,dotprod", "x86-64-v3,x86-64-v4,dotprod,sve,sve2"},
}

// Narrow returns s with the choices that other lists in place of its own.
func (s Space) Narrow(other Space) Space {
	pick := func(own, narrower []string) []string {
		if narrower != nil {
			return narrower
		}
		return own
	}
	if other.Versions != nil {
		s.Versions = other.Versions
	}
	return Space{
		pick(s.Targets, other.Targets), s.Versions, pick(s.CFlags, other.CFlags), pick(s.Flags, other.Flags), pick(s.Routes, other.Routes),
		pick(s.Checkers, other.Checkers), pick(s.Multiversion, other.Multiversion),
	}
}

// A Setting is one way from C source to an object file.
type Setting struct {
	Target     toolchain.Target
	LLVM       toolchain.LLVM
	CFlags     []string
	Flags      []string
	Route      string
	Checker    Checker
	Reoptimize bool // run `opt -O2` after llopt, which exploits any wrong flag or poison
	// FeatureWord is the value that the program's dispatchers see; 0 leaves it to their detector.
	FeatureWord int
	mutation    string // see Fuzzer.Mutation
}

// sampleSetting picks a setting. Passing over the x86 levels that this machine lacks takes no other
// random numbers, so a seed means the same loops everywhere.
func (s Space) sampleSetting(seed uint64) (Setting, error) {
	var targets []toolchain.Target
	for _, name := range s.Targets {
		target, err := toolchain.TargetNamed(name)
		if err != nil {
			return Setting{}, err
		}
		if target.Native() || target.Emulated() {
			targets = append(targets, target)
		}
	}
	if len(targets) == 0 {
		return Setting{}, fmt.Errorf("this machine cannot run %s", strings.Join(s.Targets, " or "))
	}
	random := rand.New(rand.NewPCG(seed, 1))
	setting := Setting{
		Target:     targets[random.IntN(len(targets))],
		LLVM:       toolchain.LLVM(s.Versions[random.IntN(len(s.Versions))]),
		CFlags:     strings.Fields(s.CFlags[random.IntN(len(s.CFlags))]),
		Flags:      strings.Fields(s.Flags[random.IntN(len(s.Flags))]),
		Reoptimize: random.IntN(4) == 0,
		Route:      s.Routes[random.IntN(len(s.Routes))],
	}
	if _, err := exec.LookPath(setting.LLVM.Tool("clang")); err != nil && !setting.LLVM.HasTools() {
		setting.LLVM = toolchain.Latest
	}
	name := s.Checkers[random.IntN(len(s.Checkers))]
	i := slices.IndexFunc(Checkers, func(c Checker) bool { return c.Name == name })
	if i < 0 || !slices.Contains([]string{routeIR, routeTwice, routeCC}, setting.Route) {
		return Setting{}, fmt.Errorf("unknown checker %q or route %q", name, setting.Route)
	}
	if targets = slices.DeleteFunc(targets, func(t toolchain.Target) bool { return !Checkers[i].supports(t) }); len(targets) > 0 {
		setting.Checker, setting.Target = Checkers[i], targets[random.IntN(len(targets))]
	}
	if s.Multiversion != nil {
		setting.Flags = slices.Insert(setting.Flags, 0, "-multiversion="+s.Multiversion[random.IntN(len(s.Multiversion))])
		words := setting.listFeatureWords()
		setting.FeatureWord = words[random.IntN(len(words))]
		if setting.Checker.Name == "valgrind" && setting.Flags[0] != "-multiversion=off" {
			// It may report page-bounded loads, and only those of a function's best version have a remark that says so.
			setting.Flags[0], setting.FeatureWord = "-multiversion=x86-64-v3", words[len(words)-1]
		}
	}
	return setting.reconcile(), nil
}

// listFeatureWords returns a feature word for each version that this machine can run. The bits are those of pass/multiversion.
func (s Setting) listFeatureWords() []int {
	if s.Target.Emulated() {
		return []int{1, 3, 7, 15, 19, 55, 127} // the baseline, dotprod, SVE, SVE2, and those three with PMULL
	}
	words := []int{1}
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI2 {
		words = append(words, 3, 11) // every such processor has PCLMULQDQ
		if cpuid.CPU.Has(cpuid.VPCLMULQDQ) && s.Checker.Name != "valgrind" {
			words = append(words, 27)
		}
	}
	// Valgrind has no AVX-512.
	if cpu.X86.HasAVX512VBMI2 && cpu.X86.HasAVX512VNNI && cpu.X86.HasAVX512BITALG && cpu.X86.HasAVX512VPOPCNTDQ && s.Checker.Name != "valgrind" {
		words = append(words, 7, 63) // and every such one VPCLMULQDQ
	}
	return words
}

// featureWordFile is a source to link with. Its strong definition overrides the link-once one in llopt's output.
const featureWordFile = "features.c"

// addFeatureWord adds featureWordFile to files, which it returns.
func (s Setting) addFeatureWord(files map[string]string) map[string]string {
	// AddressSanitizer would put the variable into a comdat of its own, which loses to llopt's.
	files[featureWordFile] = fmt.Sprintf("__attribute__((no_sanitize(\"address\"))) int __llopt_cpu_features1 = %d;\n", s.FeatureWord)
	return files
}

// reconcile changes what the checker, the route and the version rule out for each other.
func (s Setting) reconcile() Setting {
	switch {
	case s.Checker.sanitizer != "":
		s.Route, s.LLVM = routeCC, toolchain.Latest
	case s.Checker.cflags != nil:
		s.Route, s.CFlags, s.Reoptimize = routeIR, s.Checker.cflags, false
	}
	if !s.LLVM.HasTools() { // only clang, which must then be the back end too
		s.Reoptimize = false
		s.Route = map[bool]string{true: routeCC, false: routeIR}[s.Route == routeCC]
	}
	if s.Route == routeCC {
		if s.Reoptimize = false; slices.Contains(s.CFlags, "-O0") || slices.Contains(s.CFlags, "-fno-vectorize") {
			s.CFlags = []string{"-O3"}
		}
	}
	return s
}

func (s Setting) String() string {
	words := slices.Concat([]string{s.Target.Name, s.Route, s.Checker.Name, filepath.Base(s.LLVM.Tool("clang"))}, s.CFlags, s.Flags)
	if s.FeatureWord != 0 {
		words = append(words, fmt.Sprint("with feature word ", s.FeatureWord))
	}
	if s.Reoptimize {
		words = append(words, "then opt -O2")
	}
	return strings.Join(words, " ")
}

// A step is a command, with the stage that a failure in it is reported as.
type step struct {
	stage string
	toolchain.Command
}

// The stages.
const (
	stageSource = "source" // nothing that llopt has touched
	stageLlopt  = "llopt"
	stageLLVM   = "llvm" // opt, llc or the linker, on llopt's output
	stageRun    = "run"
)

// clang gets -fexceptions so that a panic may unwind, as in Rust. Otherwise LLVM drops the stores
// through restrict pointers that precede one.
func (s Setting) clang(args ...string) toolchain.Command {
	return toolchain.Cmd(s.LLVM.Tool("clang"), "-w", "-fno-math-errno", "-fexceptions").With(s.Target.Flags()...).With(s.Checker.getFlags()...).With(args...)
}

// compile returns the steps from source, by way of in.ll and out.ll, to out.o.
// Without llopt they make the control, which tells whether a fault is LLVM's own.
func (s Setting) compile(llopt string, source ...string) []step {
	own := slices.Concat([]string{"-remarks-output=remarks.yaml", "-verify-each"}, s.Flags)
	environment := []string{toolchain.Strict}
	if s.mutation != "" {
		environment = append(environment, mutationVariable+"="+s.mutation)
	}
	if s.Route == routeCC {
		clang := s.clang(s.CFlags...).With("-c").With(source...).With("-o", "out.o")
		if llopt != "" {
			clang.Args = slices.Insert(clang.Args, 0, llopt)
		}
		return []step{{stageLlopt, clang.Setenv(environment...).Setenv("LLOPT_FLAGS=" + strings.Join(own, " "))}}
	}
	steps := []step{{stageSource, s.clang(s.CFlags...).With("-S", "-emit-llvm").With(source...).With("-o", "in.ll")}}
	if s.Route == routeTwice {
		steps = append(steps, step{stageSource, toolchain.Cmd(s.LLVM.Tool("opt"), "-O2", "-S", "in.ll", "-o", "in.ll")})
	}
	if llopt == "" {
		steps = append(steps, step{stageLlopt, toolchain.Cmd("cp", "in.ll", "out.ll")})
	} else {
		steps = append(steps, step{stageLlopt, toolchain.Cmd(llopt, "in.ll", "-o", "out.ll").With(own...).Setenv(environment...)})
	}
	ir := "out.ll"
	if s.Reoptimize {
		ir = "out.opt.ll"
		steps = append(steps, step{stageLLVM, toolchain.Cmd(s.LLVM.Tool("opt"), "-O2", "-S", "out.ll", "-o", ir)})
	}
	return append(steps, step{stageLLVM, s.llc("-O2", ir, "-o", "out.o")})
}

func (s Setting) llc(args ...string) toolchain.Command {
	if !s.LLVM.HasTools() {
		return s.clang("-c", "-fPIC", "-Xclang", "-disable-llvm-passes").With(args...)
	}
	return toolchain.Cmd(s.LLVM.Tool("llc"), "-relocation-model=pic", "-filetype=obj").With(args...)
}
