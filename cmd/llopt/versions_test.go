package main

import (
	"fmt"
	"strings"
	"testing"

	"llopt/test/programs"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

// TestOutputSuitsTheInputsVersion has each old assembler check vectorized library code. Newer ones
// forgive gaps in numbering, missing declarations and mismatched pointers.
func TestOutputSuitsTheInputsVersion(t *testing.T) {
	t.Setenv("LLOPT_STRICT", "1")
	for _, test := range []struct {
		file          string
		version       toolchain.LLVM
		clang, target string
	}{
		{"stb.c", 14, "-O0 -g", "-mcpu=x86-64-v4"},
		{"stb.c", 14, "-O1 -g", "-mtriple=aarch64-linux-gnu -mattr=+sve"},
		{"eigen.cpp", 14, "-O1", "-mcpu=x86-64-v3 -reassociate"},
		{"stb.c", 16, "-O1 -g", "-mtriple=aarch64-linux-gnu -mattr=+sve"},
		{"stb.c", 19, "-O1 -g", "-mcpu=x86-64-v4"},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			clang, assembler := testenv.Tool(t, test.version.Tool("clang")), testenv.Tool(t, test.version.Tool("llvm-as"))
			enterScratchDirectory(t, "")
			must(t, toolchain.WriteFiles(".", map[string]string{test.file: programs.Library(test.file).Text}))
			_, err := toolchain.Cmd(clang, "-w", "-I/usr/include/eigen3", "-S", "-emit-llvm", test.file, "-o", "in.ll").
				With(strings.Fields(test.clang)...).Output(t.Context())
			must(t, err)
			if code, _, stderr := llopt("in.ll -o out.ll -remarks " + test.target); code != exitOK || !strings.Contains(stderr, "remark: vectorized loop") {
				t.Fatalf("exit %d:\n%.2000s", code, stderr[max(0, strings.Index(stderr, "error:")):])
			}
			// Invalid debug information is only a warning.
			if _, complaints, err := toolchain.Cmd(assembler, "out.ll").Run(t.Context()); err != nil || complaints != "" {
				t.Errorf("%v\n%.2000s", err, complaints)
			}
		})
	}
}
