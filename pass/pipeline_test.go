package pass_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/pass"
)

// onAdds is a pass whose candidates are the functions with an addition.
type onAdds func(f *pass.Func)

func (onAdds) IsCandidate(f *llfile.Func) bool { return f.ContainsText("add") }

func (run onAdds) NewVisitor(f *pass.Func) pass.Visitor { return atEnd{run: func() { run(f) }} }

type atEnd struct {
	pass.BaseVisitor
	run func()
}

func (v atEnd) LeaveFunc() { v.run() }

// saturate clamps each result and weighs each select, so that it adds declarations and metadata.
func saturate(f *pass.Func) {
	for b, ret := range f.Each[*ir.TermRet]() {
		call := f.Intrinsic("smax", ret.X.Type(), ret.X, llfile.Int(ret.X.Type(), 0))
		b.Insts, ret.X = append(b.Insts, call), call
		f.MarkChanged()
		f.Remark(remark.Remark{Kind: remark.Passed, Message: "clamped"}, b, f.Location(ret))
	}
	for _, choice := range f.Each[*ir.InstSelect]() {
		f.SetWeights(choice, []uint32{uint32(len(f.InputBody())), 1})
	}
}

func define(name, attrs string) string {
	return fmt.Sprintf("define i32 @%s(i32 %%x) %s {\n  %%y = add i32 %%x, 1\n  ret i32 %%y\n}\n", name, attrs)
}

func run(t *testing.T, p pass.Pipeline, src string, passes ...onAdds) (string, *pass.Result, error) {
	t.Helper()
	m, err := llfile.Read("in.ll", []byte(src), llfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, each := range passes {
		p.Steps = append(p.Steps, pass.Step{Name: fmt.Sprint("pass", i), Pass: each})
	}
	p.Remarks = true
	result, err := p.Run(m)
	var out strings.Builder
	if _, err := m.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	return out.String(), result, err
}

func TestOutputIsTheSameOnAnyNumberOfCores(t *testing.T) {
	var src strings.Builder
	for i := range 200 {
		fmt.Fprintf(&src, "define i%d @f%d(i%[1]d %%x, i1 %%c) { %[3]s %%y = add i%[1]d %%x, 1 %%z = select i1 %%c, i%[1]d %%x, i%[1]d %%y ret i%[1]d %%z }\n",
			8+i%7, i, strings.Repeat(" ", i*37%101))
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	expected, expectedResult, _ := run(t, pass.Pipeline{Strict: true}, src.String(), saturate)
	runtime.GOMAXPROCS(8)
	got, result, err := run(t, pass.Pipeline{Strict: true}, src.String(), saturate)
	if err != nil || strings.Count(got, "declare") != 7 || len(result.Remarks) != 200 {
		t.Fatalf("%v\n%s", err, got)
	}
	if diff := cmp.Diff(expected, got) + cmp.Diff(expectedResult.Remarks, result.Remarks); diff != "" {
		t.Error(diff)
	}
}

func TestFailureLeavesTheFunctionAsItWas(t *testing.T) {
	for name, fault := range map[string]func(f *pass.Func){
		"panic":          func(*pass.Func) { panic("broken") },
		"dangling value": func(f *pass.Func) { f.IR.Blocks[0].Insts = nil },
		"wrong type":     func(f *pass.Func) { f.IR.Blocks[0].Term.(*ir.TermRet).X = llfile.Int(types.I8, 0) },
		"unprintable":    func(f *pass.Func) { f.IR.Blocks[0].Insts = append(f.IR.Blocks[0].Insts, &ir.InstFence{}) },
	} {
		t.Run(name, func(t *testing.T) {
			faulty := func(f *pass.Func) {
				if f.Name == "bad" {
					f.SetAttr("cold", "")
					fault(f)
				}
			}
			src := define("bad", "") + define("good", "")
			out, result, err := run(t, pass.Pipeline{}, src, saturate, faulty)
			if err != nil || !strings.HasPrefix(out, define("bad", "")) || !strings.Contains(out, "call i32 @llvm.smax") {
				t.Fatalf("%v\n%s", err, out)
			}
			if r := result.Remarks; len(r) != 2 || r[0].Kind != remark.Warning || r[0].Function != "bad" || r[1].Function != "good" {
				t.Errorf("remarks: %+v", r)
			}
			if _, _, err := run(t, pass.Pipeline{Strict: true, VerifyEach: true}, src, saturate, faulty); err == nil ||
				!strings.Contains(err.Error(), "internal failure in pass1 on @bad") {
				t.Errorf("strict: %v", err)
			}
		})
	}
}

func TestInvalidInputIsNotBlamedOnAPass(t *testing.T) {
	const src = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}"
	if _, _, err := run(t, pass.Pipeline{}, src, saturate); err == nil || !strings.HasPrefix(err.Error(), "in.ll:2: error: %b") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWantedFunctionsAreParsed(t *testing.T) {
	const src = "define i32 @f() {\n  ret i32 %undefined\n}"
	if out, _, err := run(t, pass.Pipeline{}, src, saturate); err != nil || out != src {
		t.Errorf("%v\n%s", err, out)
	}
	if _, _, err := run(t, pass.Pipeline{VerifyAll: true}, src); err == nil {
		t.Error("VerifyAll misses an undefined value")
	}
}

func TestOptnone(t *testing.T) {
	const unchanged = "define i32 @same() noinline optnone { ret i32 0 }\n"
	unoptimized := unchanged + define("a", "noinline optnone") + define("inlined", "alwaysinline") + define("__cxx_global_var_init", "noinline") + define("a.resolver", "")
	out, _, _ := run(t, pass.Pipeline{}, unoptimized, saturate)
	if strings.Count(out, "call ") != 4 || strings.Count(out, "optnone") != 1 || !strings.HasPrefix(out, unchanged) {
		t.Errorf("at -O0, optnone should go from the functions that change:\n%s", out)
	}
	if out, _, _ := run(t, pass.Pipeline{HonorOptnone: true}, unchanged+define("a", "noinline optnone"), saturate); strings.Contains(out, "call ") {
		t.Errorf("HonorOptnone is ignored:\n%s", out)
	}
	out, result, _ := run(t, pass.Pipeline{}, define("a", "noinline optnone")+define("b", "noinline"), saturate)
	if !strings.HasPrefix(out, define("a", "noinline optnone")) || !strings.Contains(result.Remarks[0].Message, "optnone") {
		t.Errorf("a requested optnone should be obeyed, with a remark:\n%s%+v", out, result.Remarks)
	}
}

func TestUnsupportedFunctionStays(t *testing.T) {
	src := strings.Replace(define("f", ""), "  ret", "  %pad = cleanuppad within none []\n  ret", 1)
	out, result, err := run(t, pass.Pipeline{VerifyAll: true}, src, saturate)
	if err != nil || out != src || len(result.Remarks) != 1 || !strings.Contains(result.Remarks[0].Message, "cleanuppad") {
		t.Errorf("%v %+v\n%s", err, result, out)
	}
}

// recorder records what it is shown, and deletes each instruction as it goes.
type recorder struct {
	pass.BaseVisitor
	seen []string
}

func (r *recorder) VisitLoop(loop *cfg.Loop) { r.seen = append(r.seen, "loop "+loop.Header.Name()) }

func (r *recorder) VisitBlock(b *ir.Block) bool {
	r.seen = append(r.seen, b.Name())
	return b.Name() != "skipped"
}

func (r *recorder) VisitInst(b *ir.Block, inst ir.Instruction) {
	r.seen = append(r.seen, llfile.Opcode(inst))
	b.Insts = append(b.Insts[:0], b.Insts[1:]...)
}

func TestWalk(t *testing.T) {
	var r recorder
	const src = "define void @f() { a: add i8 1, 1 sub i8 1, 1 mul i8 1, 1 br label %skipped skipped: or i8 1, 1 br label %skipped }"
	if _, _, err := run(t, pass.Pipeline{Strict: true}, src, func(f *pass.Func) { f.Walk(&r) }); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"loop skipped", "a", "add", "sub", "mul", "skipped"}, r.seen); diff != "" {
		t.Error(diff)
	}
}

type failsToFinish struct{}

func (failsToFinish) RunOnModule(*llfile.Module) { panic("broken") }

func TestFailureInFinishIsAWarning(t *testing.T) {
	p := pass.Pipeline{Steps: []pass.Step{{Name: "last", Pass: failsToFinish{}}}}
	if _, result, err := run(t, p, ""); err != nil || len(result.Remarks) != 1 || result.Remarks[0].Kind != remark.Warning {
		t.Errorf("%v %+v", err, result)
	}
	p.Strict = true
	if _, _, err := run(t, p, ""); err == nil {
		t.Error("no error with Strict")
	}
}
