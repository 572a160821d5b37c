package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"llopt/test/programs"
)

// module is an input, and the way to make it.
type module struct {
	name string
	make func(ctx context.Context, dir string) (path string, err error)
}

func listRealModules() []module {
	var modules []module
	for _, file := range []string{"stb.c", "json.cpp", "eigen.cpp"} {
		for _, flags := range []string{"-O0", "-O2", "-O2 -g"} {
			modules = append(modules, newCompiledModule(file, flags))
		}
	}
	return modules
}

func listGrowingModules() []module {
	return []module{
		newGeneratedModule("one small loop", generateLoops(1)),
		repeatFunctions(newCompiledModule("stb.c", "-O2"), 5),
		repeatFunctions(newCompiledModule("stb.c", "-O2"), 50),
		newGeneratedModule("10,000 blocks", generateBlocks(10_000)),
		newGeneratedModule("100,000 blocks", generateBlocks(100_000)),
		newGeneratedModule("500 loops", generateLoops(500)),
		newGeneratedModule("5,000 loops", generateLoops(5000)),
	}
}

func getFileName(name string) string {
	return strings.NewReplacer(" ", "", ",", "").Replace(name) + ".ll"
}

func newCompiledModule(file, flags string) module {
	name := file + " " + flags
	return module{name, func(ctx context.Context, dir string) (string, error) {
		return filepath.Join(dir, getFileName(name)), programs.Library(file).Emit(ctx, dir, getFileName(name), strings.Fields(flags)...)
	}}
}

func newGeneratedModule(name string, write func(w io.Writer) error) module {
	return module{name, func(_ context.Context, dir string) (string, error) {
		file, err := os.Create(filepath.Join(dir, getFileName(name)))
		if err != nil {
			return "", err
		}
		w := bufio.NewWriter(file)
		return file.Name(), errors.Join(write(w), w.Flush(), file.Close())
	}}
}

var definedName = regexp.MustCompile(`^(define [^@]*@)`)

// repeatFunctions repeats each function of a C module, under new names.
func repeatFunctions(of module, n int) module {
	name := fmt.Sprintf("%s x%d", of.name, n)
	return module{name, func(ctx context.Context, dir string) (string, error) {
		path, err := of.make(ctx, dir)
		if err != nil {
			return "", err
		}
		return newGeneratedModule(name, func(w io.Writer) error {
			file, err := os.Open(path)
			if err != nil {
				return err
			}
			defer file.Close()
			var header string
			var body []byte
			lines := bufio.NewScanner(file)
			for lines.Buffer(nil, 1<<24); lines.Scan(); {
				line := lines.Text()
				if fmt.Fprintln(w, line); definedName.MatchString(line) {
					header, body = line, body[:0]
					continue
				}
				body = append(append(body, line...), '\n')
				for i := 1; i < n && line == "}"; i++ {
					fmt.Fprintf(w, "%s\n%s", definedName.ReplaceAllString(header, fmt.Sprintf("${1}copy%d.", i)), body)
				}
			}
			return lines.Err()
		}).make(ctx, dir)
	}}
}

const prelude = "target triple = \"x86_64-pc-linux-gnu\"\n"

// generateBlocks writes one function that is a chain of n/2 triangles. In each, a hint asks for weights or a
// constant condition leaves a block dead. A loop around them all makes every pass read it.
func generateBlocks(n int) func(io.Writer) error {
	return func(w io.Writer) error {
		fmt.Fprint(w, prelude, "declare i1 @llvm.expect.i1(i1, i1)\ndefine i32 @f(ptr %p) {\n  br label %b0\nb0:\n  %x0 = load i32, ptr %p\n")
		for i := range n / 2 {
			condition := "icmp eq i32 1, 2"
			if i%2 == 0 {
				condition = fmt.Sprintf("call i1 @llvm.expect.i1(i1 %%odd%d, i1 true)", i)
			}
			fmt.Fprintf(w, `  %%odd%[1]d = trunc i32 %%x%[1]d to i1
  %%c%[1]d = %[3]s
  br i1 %%c%[1]d, label %%then%[1]d, label %%b%[2]d
then%[1]d:
  %%y%[1]d = load volatile i32, ptr %%p
  br label %%b%[2]d
b%[2]d:
  %%x%[2]d = phi i32 [ %%x%[1]d, %%b%[1]d ], [ %%y%[1]d, %%then%[1]d ]
`, i, i+1, condition)
		}
		_, err := fmt.Fprintf(w, "  br i1 %%odd0, label %%b0, label %%exit\nexit:\n  ret i32 %%x%d\n}\n", n/2)
		return err
	}
}

// generateLoops writes one function with n sums in a row, each of which can be vectorized.
func generateLoops(n int) func(io.Writer) error {
	return func(w io.Writer) error {
		fmt.Fprint(w, prelude, "define i32 @f(ptr %p, i64 %n, i32 %total0) \"target-cpu\"=\"x86-64-v3\" {\nbefore0:\n")
		for i := range n {
			fmt.Fprintf(w, `  br label %%loop%[1]d
loop%[1]d:
  %%i%[1]d = phi i64 [ 0, %%before%[1]d ], [ %%next%[1]d, %%loop%[1]d ]
  %%sum%[1]d = phi i32 [ %%total%[1]d, %%before%[1]d ], [ %%total%[2]d, %%loop%[1]d ]
  %%at%[1]d = getelementptr inbounds i32, ptr %%p, i64 %%i%[1]d
  %%x%[1]d = load i32, ptr %%at%[1]d, align 4
  %%total%[2]d = add i32 %%sum%[1]d, %%x%[1]d
  %%next%[1]d = add nuw nsw i64 %%i%[1]d, 1
  %%done%[1]d = icmp eq i64 %%next%[1]d, %%n
  br i1 %%done%[1]d, label %%before%[2]d, label %%loop%[1]d
before%[2]d:
`, i, i+1)
		}
		_, err := fmt.Fprintf(w, "  ret i32 %%total%d\n}\n", n)
		return err
	}
}
