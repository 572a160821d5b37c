package driver_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// codegenFlags is a wide sample of the flags that reach LLVM by other ways than the IR.
var codegenFlags = []string{
	"-O1", "-O3", "-Os", "-Oz", "-Ofast", "-g", "-g -gsplit-dwarf", "-gdwarf-4 -fdebug-types-section", "-fPIC", "-fno-pic", "-mcmodel=large", "-mcmodel=medium",
	"-ffunction-sections -fdata-sections", "-fno-unique-section-names -ffunction-sections", "-fbasic-block-sections=all", "-fbasic-block-address-map",
	"-fstack-size-section", "-fno-addrsig", "-fno-zero-initialized-in-bss", "-fcommon", "-fno-use-init-array", "-femulated-tls", "-ftls-model=initial-exec",
	"-mtls-dialect=gnu2", "-fno-plt", "-fno-jump-tables", "-fno-omit-frame-pointer", "-mno-red-zone", "-fstack-protector-all", "-fstack-clash-protection",
	"-fsplit-stack", "-fcf-protection=full", "-mretpoline", "-mspeculative-load-hardening", "-mfunction-return=thunk-extern", "-fzero-call-used-regs=all",
	"-fpatchable-function-entry=4", "-fxray-instrument -fxray-instruction-threshold=1", "-pg", "-pg -mfentry", "-finstrument-functions",
	"-finstrument-functions-after-inlining", "-falign-functions=64", "-falign-loops=32", "-mbranches-within-32B-boundaries", "-mrelax-all",
	"-Wa,--noexecstack", "-Wa,-mrelax-relocations=no", "-masm=intel", "-ffast-math -march=x86-64-v3", "-ffp-contract=fast -march=x86-64-v3",
	"-ffp-contract=off -march=x86-64-v3", "-ffinite-math-only", "-fno-math-errno", "-ffp-model=strict", "-frounding-math", "-fdenormal-fp-math=preserve-sign",
	"-fveclib=libmvec -ffast-math", "-mrecip -ffast-math", "-mprefer-vector-width=128 -march=x86-64-v4", "-fno-unroll-loops", "-fno-slp-vectorize",
	"-fno-builtin", "-ffreestanding", "-fno-strict-aliasing", "-ftrapv", "-fwrapv", "-ftrap-function=stop -ftrapv", "-fmerge-all-constants",
	"-Xclang -fmerge-functions", "-fexceptions", "-fsjlj-exceptions -fexceptions", "-fno-asynchronous-unwind-tables", "-fforce-dwarf-frame", "--target=armv7-none-eabi -mthread-model single",
	"-fvisibility=hidden", "-fsemantic-interposition -fPIC", "-fsanitize=address", "-fsanitize=undefined", "-fsanitize=local-bounds", "-fsanitize=safe-stack", "-fsanitize=kcfi",
	"-fsanitize=dataflow", "-fsanitize-coverage=trace-pc-guard", "-ftrivial-auto-var-init=zero", "-frecord-command-line", "-flto", "-flto=thin",
	"--target=aarch64-linux-gnu -mbranch-protection=standard", "--target=aarch64-linux-gnu -mcmodel=tiny -fno-pic",
	"--target=aarch64-linux-gnu -ffixed-x18 -fsanitize=shadow-call-stack", "--target=arm64-apple-macos14", "--target=x86_64-pc-windows-gnu",
}

// flagSensitiveSource has nothing for llopt, but something for each flag.
const flagSensitiveSource = `
void use(void *); float sqrtf(float), expf(float);
_Thread_local int counter; _Atomic int shared; int zeroed = 0, *pointer = &zeroed;
__attribute__((constructor)) static void start(void) { use(&counter); }
int increment(void) { return ++shared + counter; }
float combine(float a, float b, float c) { return (a * b + c) / sqrtf(a) + expf(b) + (a < b ? a : b); }
int choose(int k, int x) { char buffer[5000]; switch (k) { case 0: use(buffer); break; case 1: x += 3; case 2: use(0); break; case 3: return x * k; case 4: use(&x); } return buffer[x] + k; }
struct node { struct node *next; };
int count_nodes(struct node *p) { int count = 0; for (; p; p = p->next) count++; return count; }
`

const vectorizedSource = "unsigned vectorized(const char *text, long n) { unsigned h = 0; for (long i = 0; i < n; i++) h = 31 * h + text[i]; return h; }\n"

var (
	functionText = regexp.MustCompile(`(?ms)^_?(increment|combine|choose|count_nodes):.*?-- End function`)
	// The rest of the module changes comments, and the numbers of labels and source lines.
	numberedText = regexp.MustCompile(`(?m)\b(L[A-Za-z_.$]*|BB|__sancov_gen_\.?)\d+|^\s*\.(loc|file)\b.*\n|^\.Ltmp.*\n|\s*(# |// |; |#DEBUG).*`)
)

// TestCodegenFlags compares llopt cc with clang under each flag. Where llopt changes nothing, the
// object is the same. Where it changes one function, the assembly of the others is.
func TestCodegenFlags(t *testing.T) {
	for _, flags := range codegenFlags {
		t.Run(flags, func(t *testing.T) {
			p := newProject(t, "")
			p.write("plain.c", flagSensitiveSource)
			p.write("mixed.c", flagSensitiveSource+vectorizedSource)
			p.env = append(p.env, "FLAGS=-O2 -w "+flags)
			p.run("clang-22 $FLAGS -c plain.c && mv plain.o expected.o && llopt clang-22 $FLAGS -c plain.c && cmp plain.o expected.o")
			if strings.HasPrefix(flags, "-flto") {
				return // There is no assembly yet.
			}
			getFunctions := func(compiler string) string {
				functions := functionText.FindAllString(p.run(compiler+" $FLAGS -S mixed.c -o -"), -1)
				return numberedText.ReplaceAllString(strings.Join(functions, "\n"), "")
			}
			if expected, actual := getFunctions("clang-22"), getFunctions("llopt clang-22"); actual != expected || expected == "" && flags != "-fsanitize=dataflow" {
				t.Errorf("(-clang +llopt):\n%s", cmp.Diff(expected, actual))
			}
		})
	}
}

// Clang writes these files at its very end, and llopt stops it sooner when it changes the module.
func TestSideFilesOfAChangedModule(t *testing.T) {
	p := newProject(t, "")
	p.write("a.h", "int unused(int x) { return 1; }\n")
	p.write("a.c", "#include \"a.h\"\n"+vectorizedSource)
	for _, line := range []string{
		"-MD -MP -c a.c && cat a.d",
		"-Wextra -c a.c",
		"-Rpass-analysis=.* -c a.c 2>&1 | grep -c 'a.c:2:.*remark'",
		"-fsave-optimization-record -c a.c && cat a.opt.yaml",
		"-Wextra --serialize-diagnostics a.dia -c a.c && cksum a.dia",
	} {
		p.expectSame("clang-22 -O2 "+line, "rm -f a.[do]* && llopt cc -O2 "+line+" && llvm-objdump-22 -d a.o | grep -c xmm >/dev/null")
	}
}

func TestOwnFlagsOnTheCommandLine(t *testing.T) {
	p := newProject(t, "")
	p.write("a.c", vectorizedSource)
	p.expect(p.run("LLOPT_FLAGS=-vector-width=4 llopt cc -mllopt -remarks -O2 -c a.c -mllopt=-vector-width=8"), "vectorized loop.*VF 8")
	out, _ := p.try("llopt cc -mllopt -remark -O2 -c a.c; echo exit $?")
	p.expect(out, "-mllopt: .*remark", "exit 2")
}

func TestDeadbbRunsOnlyWhereItPays(t *testing.T) {
	p := newProject(t, "")
	p.write("a.c", `void use(int);
static int get_size(void) { return 4; }
static inline __attribute__((always_inline)) void repeat(void) { for (int i = 0; i < 99; i++) use(i); }
void costly(void) { if (get_size() == 3) repeat(); }
void cheap(void) { if (get_size() == 3) use(0); }`)
	p.expect(p.run("llopt cc -mllopt -remarks -O2 -c a.c"), `\[deadbb, in costly\]`, "!in cheap")
}
