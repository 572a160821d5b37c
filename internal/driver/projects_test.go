package driver_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"llopt/test/testenv"
	"llopt/test/toolchain"
)

func TestMakeProject(t *testing.T) {
	testenv.Tool(t, "make")
	p := newProject(t, "make")
	p.run("make CC=clang-22 && mv program plain && rm *.o *.d")
	p.expect(p.run(`LLOPT_FLAGS="-remarks -stats -remarks-output=records -require-vectorized='^(sum|dot)$'" make CC="llopt cc"`),
		`loops\.c:6:3: remark: vectorized loop.*in sum\]\n +6 \|   for \(`,
		`loops\.c:14:3: remark: vectorized loop.*in dot\]`,
		`loops\.o: loops: \d+ vectorized`)
	p.expectSame("./plain", "./program")
	p.expect(p.disassemble("program", "sum"), vectorAdd)
	p.expect(p.run(testenv.Tool(t, "llvm-opt-report-22")+" records/loops.o-*.opt.yaml"), `(?m)^ *6 +V\d+,\d+ +\|   for `)

	// The dependency files are clang's, so a changed header rebuilds its users.
	p.expect(p.run(`make CC="llopt cc"`), "up to date")
	p.expect(p.run(`make -W loops.h CC="llopt cc"`), "main.c", "loops.c", "!remark|note")
}

func TestCMakeProject(t *testing.T) {
	testenv.Tool(t, "cmake")
	p := newProject(t, "cmake")
	build := func(dir, options string) string {
		return p.run("export LLOPT_FLAGS=-remarks; " + options + " -B " + dir + " -DCMAKE_BUILD_TYPE=Release && cmake --build " + dir)
	}
	build("plain", "CXX=clang++-22 cmake")
	for dir, options := range map[string]string{
		"launcher": "CXX=clang++-22 cmake -DCMAKE_CXX_COMPILER_LAUNCHER=llopt",
		"compiler": `CXX="llopt c++" cmake`,
	} {
		// The loop is in std::accumulate, but the remark is at the user's call.
		p.expect(build(dir, options), `stats\.cpp:10:\d+: remark: vectorized loop.*in stats::mean`)
		p.expectSame("plain/program", dir+"/program")
		p.expect(p.disassemble(dir+"/program", "stats::mean"), vectorAdd)
	}
}

// A launcher for C++ alone would leave the C files of a project to another compiler.
func TestCProjects(t *testing.T) {
	testenv.Tool(t, "meson")
	p := newProject(t, "make")
	p.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.13)\nproject(program C)\nadd_executable(program main.c loops.c)\n")
	p.write("meson.build", "project('program', 'c')\nexecutable('program', 'main.c', 'loops.c')\n")
	p.run("clang-22 -O2 main.c loops.c -o plain")
	for directory, line := range map[string]string{
		"by-cmake": `CC="llopt cc" CXX="llopt c++" cmake -B by-cmake -DCMAKE_BUILD_TYPE=Release && cmake --build by-cmake`,
		"by-meson": `CC="llopt cc" CXX="llopt c++" meson setup by-meson --buildtype=release && meson compile -C by-meson`,
	} {
		p.run(line)
		p.expectSame("./plain", directory+"/program")
		p.expect(p.disassemble(directory+"/program", "sum"), vectorAdd)
	}
}

func newCargoProject(t *testing.T) *project {
	t.Helper()
	testenv.Tool(t, "cargo")
	p := newProject(t, "cargo")
	crate := filepath.Join(filepath.Dir(p.dir), "rust")
	p.check(os.CopyFS(filepath.Join(crate, "src"), os.DirFS(filepath.Join(testenv.Root(t), "rust", "src"))))
	p.run("cp '" + filepath.Join(testenv.Root(t), "rust", "Cargo.toml") + "' ../rust")
	p.env = append(p.env, "CARGO_NET_OFFLINE=true", "CARGO_TARGET_DIR=target", "CARGO_TERM_COLOR=never")
	return p
}

func TestCargoProject(t *testing.T) {
	p := newCargoProject(t)
	// What the plain build leaves in target/ must not be taken for up to date.
	p.run("cargo build --release && cp target/release/program plain")
	p.expect(p.disassemble("plain", "numbers::sum"), "!"+vectorAdd)

	p.expect(p.run("llopt cargo build --release"), "Compiling numbers", "!remark|warning")
	p.expectSame("./plain", "target/release/program")
	p.expect(p.disassemble("target/release/program", "numbers::sum"), vectorAdd)
	p.expect(p.run("llopt cargo build --release"), "!Compiling")

	// Cargo runs rustc in other directories than its own.
	p.expect(p.run("cd src && LLOPT_FLAGS='-remarks -remarks-output=records' llopt cargo build --release"),
		`numbers/src/lib\.rs:6:\d+: remark: vectorized loop.*in numbers::sum`,
		`src/main\.rs:3:\d+: remark: .*in program::find`)
	p.expect(p.run("ls src/records"), `numbers.*\.opt\.yaml`)
	p.expect(p.run("llopt cargo test --release -p numbers"), "test adds ... ok")
	p.expectSame("./plain", "llopt cargo run -q")

	p.write("src/main.rs", "fn main() { missing() }")
	out, code := p.try("llopt cargo build --release")
	if p.expect(out, `error\[E0425\]`, "!llopt: "); code != 101 {
		t.Errorf("exit code %d, expected cargo's 101", code)
	}
}

func TestCargoLTO(t *testing.T) {
	p := newCargoProject(t)
	p.expectSame("cargo run -q", "CARGO_PROFILE_RELEASE_LTO=thin llopt cargo run -q --release")
	p.expect(p.disassemble("target/release/program", "numbers::sum"), vectorAdd)
}

func TestCargoLibrariesForC(t *testing.T) {
	p := newCargoProject(t)
	p.run(`printf '[lib]\ncrate-type = ["staticlib", "cdylib"]\n' >> numbers/Cargo.toml
		echo 'llopt::reorder! { #[unsafe(no_mangle)] pub extern "C" fn total(a: &[f32; 1000]) -> f32 { a.iter().sum() } }' > numbers/src/lib.rs
		llopt cargo build --release -p numbers`)
	p.write("main.c", `float a[1000] = {1, [999] = 2}, total(float *); int main(void) { return total(a) != 3; }`)
	for _, library := range []string{"target/release/libnumbers.a", "target/release/libnumbers.so"} {
		p.run("clang-22 main.c " + library + " -o main && LD_LIBRARY_PATH=target/release ./main")
	}
	p.expect(p.disassemble("target/release/libnumbers.so", "total"), vectorAdd)
}

// Such a library is linked as it is, and also read by the LTO of the program.
func TestCargoMixedLibraryUnderLTO(t *testing.T) {
	p := newCargoProject(t)
	p.run(`printf '[lib]\ncrate-type = ["cdylib", "rlib"]\n' >> numbers/Cargo.toml
		echo 'llopt::reorder! { #[unsafe(no_mangle)] pub extern "C" fn total(a: &[f32; 1000]) -> f32 { a.iter().sum() } }' >> numbers/src/lib.rs`)
	p.expect(p.run("LLOPT_FLAGS=-remarks CARGO_PROFILE_RELEASE_LTO=true llopt cargo build --release --workspace"), "vectorized loop.*in total")
	p.expect(p.disassemble("target/release/libnumbers.so", "total"), vectorAdd)
	p.expectSame("cargo run -q", "target/release/program")
}

func TestCargoSaysWhyACrateIsSkipped(t *testing.T) {
	p := newCargoProject(t)
	p.expect(p.run("LLOPT_FLAGS=-stats llopt cargo build"), "note: program: .*debug build", "!note: (build_script|twice)")
	p.expect(p.run("LLOPT_FLAGS=-remarks CARGO_PROFILE_RELEASE_LTO=true llopt cargo build --release"), "note: numbers: .*bitcode for LTO", "!debug build")
}

func TestCargoWithClang23(t *testing.T) {
	clang := toolchain.LLVM(23).Tool("clang")
	if _, err := exec.LookPath(clang); err != nil {
		t.Skip("clang 23 is not installed; scripts/setup installs it where it finds micromamba")
	}
	p := newCargoProject(t)
	p.write("src/main.rs", `fn main() { let a = std::hint::black_box(vec![0.05f32; 99]); println!("{:?} {}", a.iter().position(|&x| x > 0.1), numbers::sum(&a).round()); }`)
	p.expect(p.run("LLOPT_FLAGS=-remarks LLOPT_CLANG="+clang+" llopt cargo build --release"), `vectorized loop \(early exit`, "!BISECT|warning: ")
	p.expectSame("cargo run -q", "target/release/program")
}

func TestCargoRefusesAnOldClang(t *testing.T) {
	p := newCargoProject(t)
	out, _ := p.try("LLOPT_CLANG=" + testenv.Tool(t, "clang-14") + " llopt cargo build --release")
	p.expect(out, `rustc has LLVM \d+, whose code .*clang-14 cannot read`, "!Compiling")
}

func TestCrateWithoutLlopt(t *testing.T) {
	p := newCargoProject(t)
	p.expect(p.run("cd ../rust && cargo test --doc"), `ok\. [1-9]\d* passed`)
}

func TestStbAndXXHash(t *testing.T) {
	if _, err := os.Stat("/usr/include/stb/stb_image.h"); err != nil {
		testenv.Skip(t, "libstb-dev is not installed")
	}
	p := newProject(t, "stb")
	p.run("clang-22 -O2 -march=native images.c -lm -o plain")
	p.expect(p.run("LLOPT_FLAGS=-stats llopt cc -O2 -march=native images.c -lm -o program"), `loops: [1-9]\d* vectorized`)
	p.expectSame("./plain", "./program")
}
