package driver_test

import (
	"bufio"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"llopt/test/testenv"
)

// TestCommandLines runs each line with $CC as clang and as llopt cc. Messages,
// exit code and the names of the files that are left must be the same.
func TestCommandLines(t *testing.T) {
	for name, line := range map[string]string{
		"several sources":        `$CC -O2 main.c loops.c && ./a.out`,
		"several objects":        `$CC -O3 -c main.c loops.c && $CC -O3 *.o -o p && ./p`,
		"assembly":               `$CC -O2 -S loops.c && $CC -O2 main.c loops.s && ./a.out`,
		"to standard output":     `$CC -O2 -S loops.c -o - | grep -c '^sum:'`,
		"from standard input":    `$CC -O2 -x c - -x none main.c < loops.c && ./a.out`,
		"preprocess":             `$CC -O2 -E loops.c`,
		"syntax only":            `$CC -O2 -fsyntax-only loops.c`,
		"dependencies":           `$CC -O2 -c -MD -MP -MT 'a b' -MF deps loops.c && cat deps && $CC -O2 -MM main.c`,
		"response file":          `echo '-O2 -o "a \"b\" $c" main.c loops.c' > flags && $CC @flags && ./a\ *`,
		"awkward macro":          `$CC -O2 -E -dM -D$'A="x\\\\ \\"\ny"' loops.c | grep 'define A ' && $CC -O2 -c -D$'A=\n "x' loops.c`,
		"as C++":                 `$CC -O2 -x c++ main.c loops.c && ./a.out`,
		"debug information":      `$CC -O2 -g -gsplit-dwarf -c main.c loops.c && llvm-dwarfdump-22 --verify --quiet loops.o && $CC *.o && ./a.out`,
		"levels":                 `for O in -O0 -Og -O1 -Os -Oz '-O2 -fno-vectorize'; do $CC $O main.c loops.c && ./a.out; done`,
		"saved temporaries":      `$CC -O2 -save-temps main.c loops.c && ./a.out`,
		"bitcode":                `$CC -O2 -c -emit-llvm loops.c && $CC -O2 loops.bc main.c && ./a.out`,
		"compilation database":   `$CC -O2 -c -MJ entry.json loops.c && grep -o '"file": "[a-z.]*"' entry.json`,
		"full LTO":               `$CC -O2 -flto -c main.c loops.c && head -c2 loops.o && $CC -O2 -flto -fuse-ld=lld *.o && ./a.out`,
		"thin LTO":               `$CC -O2 -flto=thin -fuse-ld=lld main.c loops.c && ./a.out`,
		"sanitizers":             `$CC -O2 -fsanitize=address,undefined main.c loops.c && ./a.out`,
		"sanitizer finds":        `sed -i 's/n <= N/n <= N + 1/' main.c && $CC -O2 -fsanitize=address main.c loops.c && ! ./a.out &> log && grep -om1 global-buffer-overflow log`,
		"control-flow integrity": `$CC -O2 -flto -fvisibility=hidden -fsanitize=cfi -fno-sanitize-ignorelist -fuse-ld=lld main.c loops.c && ./a.out`,
		"coverage":               `$CC -O2 --coverage main.c loops.c && ./a.out`,
		"profile":                `$CC -O2 -fprofile-generate main.c loops.c && LLVM_PROFILE_FILE=raw ./a.out && llvm-profdata-22 merge raw -o data && $CC -O2 -fprofile-use=data main.c loops.c && ./a.out`,
		"other target":           `$CC -O2 --target=aarch64-linux-gnu -march=armv8-a+sve -fuse-ld=lld -static main.c loops.c && qemu-aarch64 a.out`,
		"unknown target":         `$CC -O2 --target=riscv64-linux-gnu -w -c loops.c`,
		"no input":               `$CC -O2`,
		"missing input":          `$CC -O2 -c absent.c loops.c`,
		"unknown flag":           `$CC -O2 -fno-such-flag -c loops.c`,
		"unused flag":            `$CC -O2 -c -lm loops.c`,
		"warning":                `echo 'int f(int x) { }' > bad.c; $CC -O2 -Wextra -c bad.c`,
		"error":                  `echo 'int f() { return x; }' > bad.c; touch bad.o; $CC -O2 -c bad.c`,
		"error among sources":    `echo 'int f() { return x; }' > bad.c; $CC -O2 -c bad.c loops.c`,
		"error from input":       `echo 'int f() { return x; }' | $CC -O2 -x c - main.c`,
		"back-end warning":       `echo 'void g(char *); int f(void) { char a[999]; g(a); }' > bad.c; $CC -O2 -Wframe-larger-than=99 -c bad.c`,
		"back-end error":         `echo 'void f(void) { __asm__("nonsense"); }' > bad.c; $CC -O2 -c bad.c`,
		"link error":             `LLOPT_FLAGS=-multiversion=off $CC -O2 -c main.c && $CC -O2 main.o -x c /dev/null`,
		"unwritable output":      `$CC -O2 -c loops.c -o absent/loops.o`,
		"version":                `$CC --version && $CC -dumpmachine`,
	} {
		t.Run(name, func(t *testing.T) {
			for _, tool := range []string{"ld.lld-22", "llvm-profdata-22", "qemu-aarch64"} {
				testenv.Tool(t, tool)
			}
			p := newProject(t, "make")
			outcome := func(cc string) string {
				return p.run("mkdir run && cp *.[ch] run && cd run && export CC='" + cc + "' && (" + line + "); echo exit $?; ls; cd .. && rm -r run")
			}
			expected, got := outcome("clang-22"), outcome("llopt cc")
			if got != expected {
				t.Errorf("llopt cc:\n%s\nclang:\n%s", got, expected)
			}
			if mayFail := strings.Contains(name, "error") || !strings.Contains(line, "a.out"); !mayFail {
				p.expect(expected, "exit 0")
			}
		})
	}
}

func TestEachClangVersion(t *testing.T) {
	for _, clang := range []string{"clang-14", "clang-16", "clang-19", "clang-22"} {
		t.Run(clang, func(t *testing.T) {
			testenv.Tool(t, clang)
			p := newProject(t, "make")
			p.expect(p.run("LLOPT_FLAGS=-remarks llopt "+clang+" -O2 main.c loops.c -o program"),
				`loops\.c:6:3: remark: vectorized loop`, `loops\.c:14:3: remark: vectorized loop`)
			p.expectSame(clang+" -O2 main.c loops.c && ./a.out", "./program")
			p.expect(p.run("llvm-objdump-22 -h program"), `!\.debug_info`)
		})
	}
}

// A resumed pipeline is to skip the inliner; otherwise builds take half as long again.
func TestResumedPipelineSkipsTheInliner(t *testing.T) {
	p := newProject(t, "make")
	p.interpose(`[[ $* != *'-x ir'* ]] || exec clang-22 "$@" -fdebug-pass-manager >passes 2>&1`)
	p.expect(p.run("llopt cc -O2 main.c loops.c && cat passes"), "Running pass: LoopVectorizePass", "!Running pass: InlinerPass")
}

func TestOwnHintFunctionIsSeenBeforeInlining(t *testing.T) {
	p := newProject(t, "")
	p.write("a.c", `static int __builtin_expect_int(int actual, int expected) { return actual == expected; }
		void rare(void);
		void f(int x) { if (!__builtin_expect_int(x, 7)) rare(); }`)
	p.expect(p.run("clang-22 -O2 -S -emit-llvm a.c -o -"), "!branch_weights")
	p.expect(p.run("llopt cc -O2 -S -emit-llvm a.c -o -"), "branch_weights.*2000")
}

func TestHeader(t *testing.T) {
	p := newProject(t, "")
	p.write("a.c", `#include <llopt.h>
		#include <stdio.h>
		int main(int argc, char **argv) {
			int n = 0;
			if (unlikely(!argv)) puts("rare");
			printf("%d %d %d %d ", likely(argc + 4), likely(argc - 1), unlikely(argc - 0.5), unlikely(0L));
			printf("%d %d ", __builtin_expect_(n++, 0), __builtin_expect_(argc + 0.5, 1));
			printf("%d\n", n);
			return 0;
		}`)
	for _, cc := range []string{"gcc -std=c89", "g++", "clang-22 -std=c89", "clang-22 -xc++", "llopt cc"} {
		for _, level := range []string{" -O0", " -O2"} {
			p.expectSame("echo 1 0 1 0 1 0 1", cc+level+" -Wall -Wextra -pedantic -Werror a.c && ./a.out")
		}
	}
	for _, level := range []string{"-O0", "-O2"} {
		p.expect(p.run("clang-22 "+level+" -S -emit-llvm a.c -o - | llopt -passes=expect"), "branch_weights.*2000")
	}
}

func TestRequireVectorized(t *testing.T) {
	p := newProject(t, "")
	p.write("a.c", `struct node { struct node *next; };
		int length(struct node *p) { int n = 0; for (; p; p = p->next) n++; return n; }`)
	for _, line := range []string{
		"LLOPT_FLAGS=-require-vectorized=len llopt cc -O2 -c a.c -o out",
		"clang-22 -O1 -g -S -emit-llvm a.c -o - | llopt -require-vectorized=len -o out",
	} {
		out, _ := p.try(line + "; echo exit $?; ls")
		p.expect(out, `a\.c:2:\d+: .*loop not vectorized`, "-require-vectorized", "exit 1", "!(?m)^out$")
	}
	p.run("LLOPT_FLAGS=-require-vectorized=other llopt cc -O2 -c a.c")
}

func TestRequireVectorizedWarnsOfAStalePattern(t *testing.T) {
	p := newProject(t, "make")
	line := "clang-22 -O1 -S -emit-llvm loops.c -o - | llopt -o /dev/null -require-vectorized="
	p.expect(p.run(line+"renamed"), "warning: .*no function with a loop matches")
	p.expect(p.run(line+"find"), "!warning")
}

// Clang by itself vectorizes these loops, and llopt would see only the result.
func TestPragmaLoopsArriveScalar(t *testing.T) {
	p := newProject(t, "")
	for _, pragma := range []string{"omp simd reduction(+:s)", "clang loop vectorize(enable)", "clang loop vectorize_width(4)"} {
		p.write("a.c", "float sum(float *a, int n) { float s = 0;\n#pragma "+pragma+"\nfor (int i = 0; i < n; i++) s += a[i]; return s; }")
		p.expect(p.run("LLOPT_FLAGS=-remarks llopt cc -O2 -fopenmp-simd -c a.c"), `vectorized loop \(reassociated sum`, "!replaces|warning")
	}
}

func TestSaysWhyAFileIsLeftAlone(t *testing.T) {
	p := newProject(t, "make")
	for flags, expected := range map[string]string{
		"":                        "debug build",
		"-O2 -fno-vectorize":      "-fno-vectorize",
		"-O2 --coverage":          "in one piece",
		"-O1 -fno-vectorize":      "-fno-vectorize",
		"-O2 -fsanitize=dataflow": "when it compiles IR",
	} {
		p.expect(p.run("LLOPT_FLAGS=-remarks llopt cc -c loops.c "+flags), "llopt: note: loops.c: .*"+expected)
	}
}

func TestBadSetUp(t *testing.T) {
	p := newProject(t, "make")
	for line, expected := range map[string]string{
		"LLOPT_CLANG=absent llopt cc -c main.c":          "LLOPT_CLANG: .*absent(?s:.*)exit 1",
		"LLOPT_CLANG= PATH= $(which llopt) cc -c main.c": "no clang or clang-N(?s:.*)exit 1",
		"llopt gcc -O2 -c main.c":                        "gcc is not clang(?s:.*)exit 1",
		"LLOPT_FLAGS=-remark llopt cc -c main.c":         "LLOPT_FLAGS: .*remark(?s:.*)exit 2",
		"LLOPT_FLAGS='-o x' llopt cc -c main.c":          "LLOPT_FLAGS: (?s:.*)exit 2",
	} {
		out, _ := p.try(line + "; echo exit $?")
		p.expect(out, expected)
	}
}

func TestFindsTheNewestClang(t *testing.T) {
	p := newProject(t, "")
	for _, name := range []string{"clang-9", "clang-21", "clang-format-30"} {
		p.write(name, "#!/bin/sh\necho "+name)
	}
	line := `LLOPT_CLANG= PATH=$PWD $(which llopt) cc`
	p.expectSame("echo clang-21", line)
	p.write("clang", "#!/bin/sh\necho clang")
	p.expectSame("echo clang", line)
}

// interpose puts a script in the place of the program that runs clang's jobs.
// The script goes on to the real clang after the given shell code.
func (p *project) interpose(code string) {
	p.write("job", "#!/bin/bash\n"+code+"\nexec clang-22 \"$@\"")
	p.write("clang", `#!/bin/bash
		[[ $1 == '-###' ]] || exec clang-22 "$@"
		clang-22 "$@" 2>&1 | sed 's|^ "[^"]*" "-cc1"| "./job" "-cc1"|' >&2`)
	p.env = append(p.env, "LLOPT_CLANG=./clang")
}

func TestOwnFailureGivesClangsCode(t *testing.T) {
	p := newProject(t, "make")
	p.interpose(`[[ $* != *'-x ir'* ]] || { echo bad IR >&2; exit 1; }`)
	p.expect(p.run("LLOPT_STRICT= llopt cc -O2 main.c loops.c -o program"), "(?s)llopt: warning: compiled without llopt.*bad IR")
	p.expectSame("clang-22 main.c loops.c && ./a.out", "./program")
	if out, code := p.try("llopt cc -O2 -c main.c loops.c"); code != 1 {
		t.Errorf("LLOPT_STRICT gave exit code %d:\n%s", code, out)
	}
}

func TestSignals(t *testing.T) {
	for name, c := range map[string]struct {
		signal syscall.Signal
		group  bool
	}{"Ctrl-C": {syscall.SIGINT, true}, "kill": {syscall.SIGTERM, false}, "hang-up": {syscall.SIGHUP, false}} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "make")
			// Under nohup, llopt would inherit an ignored signal. A handler here gives each child the default action.
			if signal.Ignored(c.signal) {
				signal.Notify(make(chan os.Signal, 1), c.signal)
			}
			// Stop in the second source, when the first one's object is in the temporary directory.
			p.interpose(`[[ $* != *loops.c ]] || { ls "$TMPDIR"/*/*.o >&3; exec sleep 600; }`)
			reader, writer, err := os.Pipe()
			p.check(err)
			defer reader.Close()
			cmd := p.command("exec llopt cc -O2 main.c loops.c")
			cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{writer}, &syscall.SysProcAttr{Setpgid: true}
			p.check(cmd.Start())
			p.check(writer.Close())
			lines := bufio.NewScanner(reader)
			lines.Scan()
			p.expect(lines.Text(), `main-.*\.o`)

			pid := cmd.Process.Pid
			if c.group {
				pid = -pid
			}
			p.check(syscall.Kill(pid, c.signal))
			_ = cmd.Wait()
			if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != c.signal {
				t.Errorf("ended with %v", cmd.ProcessState)
			}
			lines.Scan() // The pipe closes only when the child is gone too.
			p.expect(p.run("ls"), "!a.out")
		})
	}
}
