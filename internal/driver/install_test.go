package driver_test

import (
	"runtime"
	"testing"

	"llopt/test/testenv"
)

// A release, unpacked away from the checkout, must hold all that a user needs.
func TestRelease(t *testing.T) {
	testenv.Tool(t, "cargo")
	p := newProject(t, "make")
	p.env = append(p.env, "CHECKOUT="+testenv.Root(t), "VERSION=1.2.3", "CPATH=")
	p.run(`"$CHECKOUT/scripts/release" dist ` + runtime.GOOS + "-" + runtime.GOARCH + ` &&
		mkdir prefix && tar -xzf dist/llopt-1.2.3-*.tar.gz --strip-components=1 -C prefix`)

	p.expect(p.run("prefix/bin/llopt -version"), `^llopt 1\.2\.3`)
	p.expect(p.run("llvm-objdump-22 -h prefix/bin/llopt"), `\.text`, `!\.interp`)
	p.expect(p.run("LLOPT_FLAGS=-stats prefix/bin/llopt cc -O2 -Iprefix/include main.c loops.c && ./a.out"), "loops.c: loops: 3 vectorized", "897 3877 77")
	p.run("cargo check --offline --manifest-path prefix/share/llopt/rust/Cargo.toml")

	p.expect(p.run("cat prefix/share/man/man1/llopt.1"), `\.TH llopt 1`, "require-vectorized", "LLOPT_FLAGS")
	p.expectSame("echo -remarks -remarks-output; echo cc c++ cargo", `. prefix/share/bash-completion/completions/llopt
		COMP_CWORD=2 _llopt llopt -rem; echo "${COMPREPLY[@]}"
		COMP_CWORD=1 _llopt llopt c; echo "${COMPREPLY[@]}"`)
	p.run("grep -e -remarks prefix/share/zsh/site-functions/_llopt && grep -e '-l remarks' prefix/share/fish/vendor_completions.d/llopt.fish")
}
