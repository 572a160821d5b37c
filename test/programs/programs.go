// Package programs holds small programs on widely used libraries. Compiled to
// IR, they are real modules of some megabytes, and what they print shows
// whether llopt has kept their meaning.
package programs

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"
	"time"

	"llopt/test/toolchain"
)

//go:embed sources
var sources embed.FS

// Program is one source file, in C or C++.
type Program struct {
	File string
	Text string
}

// Libraries returns a program each for Debian's stb, xxHash, nlohmann-json and Eigen headers.
func Libraries() []Program {
	return []Program{Library("stb.c"), Library("xxhash.c"), Library("json.cpp"), Library("eigen.cpp")}
}

// Library returns one of [Libraries] by its file name.
func Library(file string) Program {
	text, err := sources.ReadFile("sources/" + file)
	if err != nil {
		panic(err)
	}
	return Program{file, string(text)}
}

// Csmith returns the random program with the given seed. Csmith leaves a file in dir.
func Csmith(ctx context.Context, dir string, seed int) (Program, error) {
	text, err := toolchain.Cmd("csmith", "--seed", fmt.Sprint(seed)).In(dir).Output(ctx)
	return Program{fmt.Sprintf("csmith%d.c", seed), text}, err
}

// Compiler returns the clang for p's language, without warnings.
func (p Program) Compiler() toolchain.Command {
	name := "clang"
	if filepath.Ext(p.File) == ".cpp" {
		name = "clang++"
	}
	return toolchain.Cmd(toolchain.Latest.Tool(name), "-w")
}

// Emit compiles p with the flags, to the IR file output in dir.
func (p Program) Emit(ctx context.Context, dir, output string, flags ...string) error {
	if err := toolchain.WriteFiles(dir, map[string]string{p.File: p.Text}); err != nil {
		return err
	}
	return p.Compiler().With("-I/usr/include/eigen3", "-I/usr/include/csmith", "-S", "-emit-llvm", p.File, "-o", output).
		With(flags...).In(dir).Make(ctx, output, p.File)
}

// Run builds an IR file of p, with no further optimization, and returns what it prints within the limit.
func (p Program) Run(ctx context.Context, dir, module string, limit time.Duration) (string, error) {
	binary := filepath.Join(dir, module+".exe")
	// clang does not verify its input unless it is asked to.
	if _, err := p.Compiler().With("-fverify-intermediate-code", module, "-lm", "-o", binary).In(dir).Output(ctx); err != nil {
		return "", err
	}
	return toolchain.Cmd(binary).WithTimeout(limit).Output(ctx)
}
