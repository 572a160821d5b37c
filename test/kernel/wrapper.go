package kernel

import (
	"context"
	"fmt"
	"strings"

	"llopt/test/toolchain"
)

// buildViaWrapper builds a kernel as a user's build would: with its usual compiler, and with
// llopt in that compiler's place.
func (p *Program) buildViaWrapper(ctx context.Context) error {
	clang := p.Config.LLVM.Tool("clang")
	llopt := p.cmd(p.Config.Llopt).Setenv(toolchain.Strict, "LLOPT_CLANG="+clang, "LLOPT_FLAGS="+strings.Join(p.lloptFlags(), " "))
	if p.Language == Rust {
		return p.buildViaCargo(ctx, llopt)
	}
	if err := p.compile(ctx, "plain", clang, p.Config.CFlags); err != nil {
		return err
	}
	wrapper := llopt.With(map[Language]string{C: "cc", CXX: "c++"}[p.Language])
	if _, err := wrapper.With(p.cFlags(p.Config.CFlags...)...).With(objectFlags...).With(p.getFileName(), "-o", "llopt.o").Output(ctx); err != nil {
		return err
	}
	return p.addObject(ctx, "llopt")
}

const manifest = `[package]
name = %q
version = "0.0.0"
edition = "2021"

[lib]
path = %q

[workspace]
`

func (p *Program) buildViaCargo(ctx context.Context, llopt toolchain.Command) error {
	if err := p.rustc("--emit=obj", "-Ccodegen-units=1", p.getFileName(), "-o", "plain.o").Make(ctx, "plain.o", p.getFileName()); err != nil {
		return err
	}
	if err := toolchain.WriteFiles(p.Dir, map[string]string{"Cargo.toml": fmt.Sprintf(manifest, p.Name, p.getFileName())}); err != nil {
		return err
	}
	err := toolchain.RunAll(ctx,
		llopt.With("cargo", "build", "--release", "--offline", "--target-dir=target").Setenv("RUSTFLAGS="+strings.Join(p.rustFlags(), " ")),
		p.cmd(toolchain.Latest.Tool("ld.lld"), "-r", "--whole-archive", "target/release/lib"+p.Name+".rlib", "-o", "llopt.o"))
	if err != nil {
		return err
	}
	if err := p.addObject(ctx, "plain"); err != nil {
		return err
	}
	return p.addObject(ctx, "llopt")
}
