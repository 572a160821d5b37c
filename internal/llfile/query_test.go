package llfile_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

func TestVersion(t *testing.T) {
	ident := func(text string) string { return "!llvm.ident = !{!0}\n!0 = !{!\"" + text + "\"}\n" }
	for src, expected := range map[string]int{
		ident("Debian clang version 19.1.7 (3)"):                   19,
		ident("rustc version 1.95.0 (59807616e)"):                  22,
		ident("rustc version 1.82.0"):                              19,
		ident("Apple clang version 21.0.0"):                        16,
		"declare void @f(i8*)":                                     14,
		"declare void @f(ptr) ; i8* captures(none)":                16,
		"@s = constant [6 x i8] c\"range(\"":                       16,
		"declare void @f(i32 range(i32 0, 2))":                     19,
		"declare void @f(ptr captures(none))":                      21,
		"declare void @llvm.lifetime.start.p0(ptr)":                22,
		"define void @f() { zext nneg i8 1 to i16\n unreachable }": 18,
	} {
		if got := read(t, src).Version; got != expected {
			t.Errorf("Version = %d, expected %d, of\n%s", got, expected, src)
		}
	}
}

func TestHasLoop(t *testing.T) {
	for body, expected := range map[string]bool{
		"ret void":                               false,
		"br label %a a: br label %a":             true,
		`br label %a a: br label %"a"`:           true,
		"br label %b a: ret void b: br label %a": false, // backwards only in the text
		"br label %1 br label %1":                true,  // a block without a label
		"br label %a a: switch i8 0, label %b [i8 1, label %a] b: unreachable": true,
	} {
		if got := read(t, "define void @f() {"+body+"}").Func("f").HasLoop(); got != expected {
			t.Errorf("HasLoop = %v for %s", got, body)
		}
	}
}

func TestLayoutAgreesWithLLVM(t *testing.T) {
	kinds := []string{
		"i1", "i24", "i64", "i128", "i200", "half", "bfloat", "x86_fp80", "fp128", "ptr", "ptr addrspace(270)", "<3 x i32>", "<9 x i1>",
		"[3 x i24]", "{}", "{ i8, i64, i8 }", "<{ i8, i64 }>", "%named", "[2 x { i16, <2 x i8> }]",
	}
	for _, layout := range []string{
		"e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128",
		"e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
		"E-p:32:32-f64:32:64-f80:32-v128:64:128-a:32",
	} {
		src := fmt.Sprintf("target datalayout = %q\n%%named = type { i8, [2 x double], i16 }\ndeclare void @use(ptr, ptr)\ndefine void @f() {\n", layout)
		for i, kind := range kinds {
			src += fmt.Sprintf("%%size%d = getelementptr %s, ptr null, i32 1\n%%align%[1]d = getelementptr { i8, %[2]s }, ptr null, i32 0, i32 1\n", i, kind)
			src += fmt.Sprintf("call void @use(ptr %%size%d, ptr %%align%[1]d)\n", i)
		}
		src += "ret void }"
		folded := strings.ReplaceAll(through(t, src, "opt-22", "-S", "-passes=instcombine"), "ptr null", "ptr inttoptr (i32 0 to ptr)")
		expected := regexp.MustCompile(`\(i\d+ (\d+) to ptr\).*\(i\d+ (\d+) to ptr\)`).FindAllStringSubmatch(folded, -1)
		f := open(t, read(t, src))
		for i, kind := range kinds {
			pair := f.inst(fmt.Sprint("align", i)).(*ir.InstGetElementPtr).ElemType.(*types.StructType)
			got := fmt.Sprint(f.Module.SizeOf(pair.Fields[1]), f.Module.AlignOf(pair.Fields[1]), f.Module.OffsetOf(pair, 1))
			if got != expected[i][1]+" "+expected[i][2]+" "+expected[i][2] {
				t.Errorf("%s in %s: size, alignment and offset are %s, expected %v", kind, layout, got, expected[i][1:])
			}
		}
	}
}

func TestGlobals(t *testing.T) {
	f := open(t, read(t, `@table = constant <{ [2 x i8], { i8, i16 }, [1 x float], <2 x i8> }> <{ [2 x i8] c"a\FF", { i8, i16 } { i8 1, i16 -2 }, [1 x float] [float 1.0], <2 x i8> <i8 3, i8 4> }>
		@weak = weak constant i32 1
		@variable = global [3 x i16] zeroinitializer
		@outside = external constant i64
		@maybe = extern_weak global i64
		@pointer = constant ptr @table
		define void @f() {
		  %table = load i8, ptr getelementptr ({ i8, [4 x i16] }, ptr getelementptr (i8, ptr @table, i64 -1), i64 0, i32 1, i64 2)
		  %weak = load i8, ptr @weak
		  %variable = load i8, ptr @variable
		  %outside = load i8, ptr @outside
		  %maybe = load i8, ptr @maybe
		  %pointer = load i8, ptr @pointer
		  ret void }`))
	for name, expected := range map[string]string{
		"table":    "offset 5, constant true, size 12, bytes 61ff0100feff0000803f0304",
		"weak":     "offset 0, constant false, size 4, bytes 01000000",
		"variable": "offset 0, constant false, size 6, bytes 000000000000",
		"outside":  "offset 0, constant false, size 8, bytes ",
		"maybe":    "offset 0, constant false, size 0, bytes ",
		"pointer":  "offset 0, constant true, size 8, bytes ",
	} {
		base, offset, _ := llfile.GlobalOffset(f.inst(name).(*ir.InstLoad).Src)
		g := f.Module.Global(base)
		image, _ := g.Bytes()
		if got := fmt.Sprintf("offset %d, constant %v, size %d, bytes %x", offset, g.IsConstant(), g.Size(), image); got != expected {
			t.Errorf("@%s: %s, expected %s", name, got, expected)
		}
	}
}

func TestEffects(t *testing.T) {
	for inst, expected := range map[string]string{
		"add i32 1, 2":                               "",
		"load i32, ptr %p":                           "reads",
		"load volatile i32, ptr %p":                  "reads writes",
		"store i32 1, ptr %p":                        "writes",
		"store atomic i8 1, ptr %p release, align 1": "reads writes",
		"call void @plain()":                         "reads writes stays",
		"call void @plain() #0":                      "",
		"call void @plain() readnone willreturn":     "stays",
		"call void @reader()":                        "reads",
		`call void @reader() [ "tag"() ]`:            "reads writes",
		"call void %p() convergent":                  "reads writes stays convergent",
		"call float @llvm.sqrt.f32(float 1.0)":       "",
		"call void @llvm.assume(i1 true)":            "reads writes",
		`call void asm sideeffect "", ""() #0`:       "reads writes",
	} {
		f := open(t, read(t, `declare void @plain()
			declare void @reader() nounwind willreturn memory(argmem: read, inaccessiblemem: none)
			attributes #0 = { nounwind willreturn memory(none) }
			define void @f(ptr %p) {`+inst+"\nret void }"))
		e := f.Effects(f.ir.Blocks[0].Insts[0])
		if got := (llfile.Effects{
			Reads: strings.Contains(expected, "reads"), Writes: strings.Contains(expected, "writes"),
			MayNotReturn: strings.Contains(expected, "stays"), Convergent: strings.Contains(expected, "convergent"),
		}); e != got {
			t.Errorf("%s: %+v, expected %s", inst, e, expected)
		}
	}
}

// TestNoAliasAgreesWithLLVM asks of every pair of stores. Each is through a pointer of its own, so that
// nothing but the metadata tells them apart.
func TestNoAliasAgreesWithLLVM(t *testing.T) {
	const program = `struct inner { int a, b; }; struct outer { float x; struct inner in; int list[2]; };
		union either { int i; float f; };
		static inline void pair(short *restrict a, short *restrict b, short *c) { *a = 1; *b = 2; *c = 3; }
		void f(int *i, float *f, char *c, int **pp, void **vp, struct inner *n, struct inner *m, struct outer *o, struct outer *p,
		       struct outer *q, struct outer *r, union either *u, short *s, short *t, short *v, short *w) {
		  *i = 4; *f = 5; *c = 6; *pp = 0; *vp = c; n->a = 7; m->b = 8; o->x = 9; p->in.a = 10; q->in.b = 11; r->list[1] = 12;
		  u->i = 13; pair(s, t, v); *w = 14; }`
	src := through(t, program, "clang-22", "-O1", "-S", "-emit-llvm", "-xc", "-", "-o-")
	f := open(t, read(t, src))
	var stores []ir.Instruction
	var texts []string
	lines := strings.Split(src, "\n")
	for _, inst := range f.ir.Blocks[0].Insts {
		if _, ok := inst.(*ir.InstStore); ok {
			text, _, _ := strings.Cut(lines[f.Line(inst)-1], ", align")
			stores, texts = append(stores, inst), append(texts, regexp.QuoteMeta(text))
		}
	}
	if len(stores) != 16 {
		t.Fatalf("%d stores, expected 16", len(stores))
	}
	for pipeline, useScopes := range map[string]bool{"tbaa": false, "tbaa,scoped-noalias-aa": true} {
		verdicts := getDiagnostics(t, src, "opt-22", "-disable-output", "-passes=aa-eval", "-evaluate-aa-metadata", "-print-no-aliases", "-aa-pipeline="+pipeline)
		for i, a := range stores {
			for j, b := range stores[:i] {
				expected := regexp.MustCompile("NoAlias: +" + texts[i] + ",.* <-> +" + texts[j] + ",").MatchString(verdicts)
				if f.NoAlias(a, b, useScopes) != expected || f.NoAlias(b, a, useScopes) != expected {
					t.Errorf("%s: NoAlias(%s, %s) should be %v", pipeline, texts[i], texts[j], expected)
				}
			}
		}
	}
}

func TestWhatTheSourceSaid(t *testing.T) {
	const program = `#include <numeric>
		namespace space { __attribute__((annotate("other"), annotate("vectorization"), section(".text.mine")))
		float sum(const float *__restrict p, long n, double &count) {
		  return std::accumulate(p, p + n, 0.0f) + count;
		} }
		__attribute__((annotate("data"))) int variable;`
	for _, version := range []int{14, 22} {
		m := read(t, through(t, program, fmt.Sprint("clang-", version), "-O1", "-g", "-S", "-emit-llvm", "-xc++", "-", "-o-"))
		f := m.Funcs()[0]
		body, err := f.Original()
		if err != nil {
			t.Fatal(err)
		}
		latch := cfg.New(f, body).Loops()[0].Latches[0].Term
		_, noalias := f.ParamAttr(body.Params[0], "noalias")
		size, _ := f.ParamAttr(body.Params[2], "dereferenceable")
		got := []any{f.SourceName(), f.Section(), slices.Sorted(slices.Values(f.Annotations())), noalias, size, f.LoopLocation(latch), f.DefinitionLocation().Line}
		expected := []any{"space::sum", ".text.mine", []string{"other", "vectorization"}, true, "8", llfile.Location{File: "<stdin>", Line: 4, Column: 12}, 3}
		if diff := cmp.Diff(expected, got); diff != "" {
			t.Errorf("clang %d:\n%s", version, diff)
		}
	}
}

func TestLocationInsideLibraries(t *testing.T) {
	f := open(t, read(t, `define void @f() { ret void, !dbg !0 }
		!0 = !DILocation(line: 7, column: 3, scope: !2, inlinedAt: !1)
		!1 = !DILocation(line: 90, scope: !2)
		!2 = distinct !DISubprogram(file: !DIFile(filename: "include/a.h", directory: "/usr"))`))
	if got := f.Location(f.ir.Blocks[0].Term); got != (llfile.Location{File: "include/a.h", Line: 7, Column: 3}) {
		t.Errorf("got %+v, expected the innermost frame", got)
	}
}
