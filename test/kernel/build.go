package kernel

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"llopt/test/toolchain"
)

// A Route is a way from source code through llopt to an object file.
type Route string

// The routes.
const (
	ViaIR      Route = "ir"      // the compiler's IR, `llopt in.ll`, llc
	ViaWrapper Route = "wrapper" // `llopt cc`, `llopt c++` or `llopt cargo`
)

// A Config says how kernels are built.
type Config struct {
	Llopt      string
	LloptFlags []string
	Route      Route
	Target     toolchain.Target
	LLVM       toolchain.LLVM
	CFlags     []string // how clang makes llopt's input
	RustFlags  []string // likewise for rustc
	Baselines  bool     // also build with clang at its best, and with GCC if that is set
	GCC        string
}

// Supports reports whether a kernel can be built this way. rustc has one LLVM version, and
// Rust's library for AArch64 is not among the packages that scripts/setup installs.
func (c *Config) Supports(k *Kernel) bool {
	return k.Language != Rust || !c.Target.Emulated() && c.LLVM == toolchain.Latest
}

// A Program is the harness, linked with the builds of one kernel.
type Program struct {
	*Kernel
	Config *Config
	Dir    string
	// On the IR route, what llopt wrote, and its remarks.
	Output  string
	Remarks []toolchain.LoopRemark

	objects []string
}

// Build compiles a kernel in dir, and links it with the harness.
func (c *Config) Build(ctx context.Context, k *Kernel, dir string) (*Program, error) {
	p := &Program{Kernel: k, Config: c, Dir: dir}
	steps := []func(context.Context) error{p.buildHarness, p.buildViaIR}
	if c.Route == ViaWrapper {
		steps[1] = p.buildViaWrapper
	}
	if c.Baselines {
		steps = append(steps, p.buildBaselines)
	}
	for _, step := range append(steps, p.link) {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// IsVectorized reports whether llopt says that it vectorized or predicated a loop.
func (p *Program) IsVectorized() bool {
	return slices.ContainsFunc(p.Remarks, func(r toolchain.LoopRemark) bool { return r.Transformed })
}

func (p *Program) cmd(args ...string) toolchain.Command { return toolchain.Cmd(args...).In(p.Dir) }

func (p *Program) buildHarness(ctx context.Context) error {
	top, err := GetDirectory()
	if err != nil {
		return err
	}
	files := map[string]string{p.getFileName(): p.Source, "caller.c": p.generateCaller()}
	for _, name := range []string{"harness.h", "harness.c"} {
		if files[name], err = toolchain.ReadFile(top, name); err != nil {
			return err
		}
	}
	if err := toolchain.WriteFiles(p.Dir, files); err != nil {
		return err
	}
	clang := p.cmd(toolchain.Latest.Tool("clang"), "-O2", "-w", "-fno-strict-aliasing", "-c").With(p.Config.Target.ArchFlags()...)
	for _, name := range []string{"harness", "caller"} {
		if err := clang.With(name+".c").Make(ctx, name+".o", name+".c", "harness.h"); err != nil {
			return err
		}
		p.objects = append(p.objects, name+".o")
	}
	return nil
}

// cFlags returns what every compiler is told about a C or C++ kernel.
func (p *Program) cFlags(more ...string) []string {
	flags := []string{"-include", "stddef.h", "-include", "stdint.h", "-include", "stdbool.h", "-w", "-fno-math-errno"}
	if p.Language == CXX {
		flags = append(flags, "-std=c++20")
	}
	return append(append(flags, p.Config.Target.Flags()...), more...)
}

// objectFlags makes a C compiler align functions as llc does here, so that placement favours no build.
var objectFlags = []string{"-fPIE", "-falign-functions=64", "-c"}

func (p *Program) rustFlags() []string {
	return append([]string{"-Ctarget-cpu=" + p.Config.Target.CPU(), "-Cpanic=abort"}, p.Config.RustFlags...)
}

func (p *Program) rustc(args ...string) toolchain.Command {
	return p.cmd("rustc", "--edition=2021", "--crate-type=lib").With(p.rustFlags()...).With(args...)
}

// lloptFlags adds the opt-ins. A kernel in C or C++ has that for reassociation in its source.
func (p *Program) lloptFlags() (flags []string) {
	if p.Reorder && p.Language == Rust {
		flags = append(flags, "-reassociate")
	}
	if p.Approximate {
		flags = append(flags, "-approx-func")
	}
	return append(flags, p.Config.LloptFlags...)
}

func (p *Program) emitIR(ctx context.Context, output string, flags ...string) error {
	emit := p.cmd(p.Config.LLVM.Tool("clang"), "-S", "-emit-llvm").With(p.cFlags(p.Config.CFlags...)...)
	if p.Language == Rust {
		emit = p.rustc("--emit=llvm-ir")
	}
	return emit.With(flags...).With(p.getFileName(), "-o", output).Make(ctx, output, p.getFileName())
}

func (p *Program) buildViaIR(ctx context.Context) (err error) {
	if err := p.emitIR(ctx, "plain.ll"); err != nil {
		return err
	}
	llopt := p.cmd(p.Config.Llopt, "plain.ll", "-o", "llopt.ll", "-remarks-output=remarks.yaml").With(p.lloptFlags()...)
	if _, err := llopt.Setenv(toolchain.Strict).Output(ctx); err != nil {
		return err
	}
	if p.Output, err = toolchain.ReadFile(p.Dir, "llopt.ll"); err != nil {
		return err
	}
	if p.Remarks, err = toolchain.ReadLoopRemarks(filepath.Join(p.Dir, "remarks.yaml")); err != nil {
		return err
	}
	if err := p.assemble(ctx, "plain"); err != nil {
		return err
	}
	return p.assemble(ctx, "llopt")
}

// assemble compiles build.ll with the llc of the input's own version.
func (p *Program) assemble(ctx context.Context, build string) error {
	llc := p.cmd(p.Config.LLVM.Tool("llc"), "-O3", "-relocation-model=pic", "-filetype=obj", "--align-all-functions=6")
	if err := llc.With(build+".ll", "-o", build+".o").Make(ctx, build+".o", build+".ll"); err != nil {
		return err
	}
	return p.addObject(ctx, build)
}

// compile makes a build of a C or C++ kernel straight from its source.
func (p *Program) compile(ctx context.Context, build, compiler string, flags []string) error {
	err := p.cmd(compiler).With(p.cFlags(flags...)...).With(objectFlags...).With(p.getFileName(), "-o", build+".o").Make(ctx, build+".o", p.getFileName())
	if err != nil {
		return err
	}
	return p.addObject(ctx, build)
}

// addObject adds build.o to the program, with the kernel renamed and every other symbol made local.
// Without that, the linker would keep one copy of each C++ template for all the builds.
func (p *Program) addObject(ctx context.Context, build string) error {
	symbol, object := "build_"+build, build+".local.o"
	p.objects = append(p.objects, object)
	return p.cmd(toolchain.Latest.Tool("llvm-objcopy"), "--redefine-sym="+p.Name+"="+symbol, "--keep-global-symbol="+p.Name,
		"--remove-section=.group", "--set-section-alignment=.text."+p.Name+"=64", build+".o", object).Make(ctx, object, build+".o")
}

func (p *Program) buildBaselines(ctx context.Context) error {
	if p.Language == Rust {
		return p.buildRustBaseline(ctx)
	}
	flags := []string{"-O3"}
	if p.Reorder {
		flags = append(flags, "-ffast-math")
	}
	if err := p.compile(ctx, "clang", toolchain.Latest.Tool("clang"), flags); err != nil || p.Config.GCC == "" {
		return err
	}
	return p.compile(ctx, "gcc", p.Config.GCC, flags)
}

var floatArithmetic = regexp.MustCompile(`= (fadd|fsub|fmul) `)

// buildRustBaseline gives LLVM the freedom to reorder that llopt gets, for which stable Rust has no switch.
func (p *Program) buildRustBaseline(ctx context.Context) error {
	if !p.Reorder {
		return nil
	}
	if err := p.emitIR(ctx, "raw.ll", "-Copt-level=3", "-Cno-prepopulate-passes"); err != nil {
		return err
	}
	raw, err := toolchain.ReadFile(p.Dir, "raw.ll")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(p.Dir, "fast.ll"), []byte(floatArithmetic.ReplaceAllString(raw, "= $1 fast ")), 0o644); err != nil {
		return err
	}
	if err := p.cmd(toolchain.Latest.Tool("opt"), "-O3", "-S", "fast.ll", "-o", "clang.ll").Make(ctx, "clang.ll", "fast.ll"); err != nil {
		return err
	}
	return p.assemble(ctx, "clang")
}

func (p *Program) link(ctx context.Context) error {
	// llc takes a misspelt intrinsic for an external function, which the next flag would let through.
	if name, err := toolchain.UnknownIntrinsic(filepath.Join(p.Dir, "llopt.o")); err != nil || name != "" {
		return cmp.Or(err, fmt.Errorf("llc does not know the intrinsic %s", name))
	}
	link := p.Config.Target.Link(p.objects...).With("-o", "main").In(p.Dir)
	if p.Language != C {
		// Rust and C++ name the functions that panic and throw, which no call here reaches.
		link = link.With("-Wl,--unresolved-symbols=ignore-all")
	}
	return toolchain.RunAll(ctx, link)
}

// Check runs both builds on the same data, at every vector length, and returns the first difference.
// For an x86 level that this machine lacks there is nothing to run, and compiling was the test.
func (p *Program) Check(ctx context.Context) error {
	for _, run := range p.Config.Target.Runs(filepath.Join(p.Dir, "main"), "check") {
		if _, err := run.WithTimeout(time.Minute).Output(ctx); err != nil {
			return err
		}
	}
	return nil
}
