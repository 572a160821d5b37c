package llfile_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// Each test here is about a way in which llir, used directly, loses or breaks something. The ways in
// which it accepts invalid input are in TestBadInput.

func TestNewWordsSurvive(t *testing.T) {
	f := open(t, read(t, `define i64 @f(ptr %p, i32 %x) memory(none) {
		%a = or disjoint i32 %x, 1
		%b = zext nneg i32 %a to i64
		%c = freeze i64 %b, !note !{}
		ret i64 %c }`))
	if f.Flags(f.inst("a")) != llfile.Disjoint || f.Flags(f.inst("b")) != llfile.NNeg || f.ir.Params[0].Typ != llfile.Ptr {
		t.Error("wrong flags or pointer type")
	}
	expect(t, written(t, f.Module), "memory(none)", "or disjoint i32", "zext nneg i32", "freeze i64 %b, !note !{}")
}

func TestUnknownInstructionsAreOpaque(t *testing.T) {
	f := open(t, readAs(t, 23, `define i32 @f(i32 %0, x86_amx %h) {
		%2 = add i32 %0, 0
		%3 = add saturating i32 %2, 1
		%4 = frobnicate i32 %3, %2, !note !{}
		flush i32 %4
		%5 = bitcast x86_amx %h to <256 x i32>
		%6 = add i32 %4, future(i8 1)
		ret i32 %6 }`))
	entry := f.ir.Blocks[0]
	for _, inst := range entry.Insts[1:5] {
		if !llfile.IsOpaque(inst) || f.Effects(inst) != (llfile.Effects{Reads: true, Writes: true, MayNotReturn: true, Convergent: true}) {
			t.Errorf("the instruction on line %d is not opaque", f.Line(inst))
		}
	}
	replace(f, f.value("2"), f.ir.Params[0])
	expect(t, written(t, f.Module), "%2 = add saturating i32 %0, 1", "%3 = frobnicate i32 %2, %0, !note !{}", "  flush i32 %3",
		"%4 = bitcast x86_amx %h to <256 x i32>", "add i32 %3, future(i8 1)")
}

// replace deletes the instruction old, and gives its uses to with.
func replace(f function, old, with value.Value) {
	for _, b := range f.ir.Blocks {
		b.Insts = slices.DeleteFunc(b.Insts, func(inst ir.Instruction) bool { return any(inst) == any(old) })
		slots := llfile.Operands(b.Term)
		for _, inst := range b.Insts {
			slots = llfile.AppendOperands(slots, inst)
		}
		for _, slot := range slots {
			if *slot == old {
				*slot = with
			}
		}
	}
}

func TestOperandsReachEveryUse(t *testing.T) {
	f := open(t, read(t, `declare void @g(i32, i32)
		define void @f(i32 %x) {
		%a = add i32 %x, 0
		call void @g(i32 noundef %a, i32 %a) [ "deopt"(i32 %a) ]
		switch i32 %a, label %end []
		end: ret void }`))
	call := f.ir.Blocks[0].Insts[1].(*ir.InstCall)
	call.Args[1] = ir.NewArg(call.Args[1])
	clone := f.Clone(call).(*ir.InstCall)
	replace(f, f.value("a"), f.ir.Params[0])
	if llfile.Args(clone)[1] == llfile.Args(call)[1] || clone.OperandBundles[0].Inputs[0] == call.OperandBundles[0].Inputs[0] {
		t.Error("a clone shares slots with its original")
	}
	if n := len(llfile.Operands(f.ir.Blocks[0].Term)); n != 1 {
		t.Errorf("a switch has %d operands, expected only its condition", n)
	}
	expect(t, written(t, f.Module), `@g(i32 noundef %x, i32 %x) [ "deopt"(i32 %x) ]`, "not %a")
}

func TestSuccessorsAreNeverStale(t *testing.T) {
	f := open(t, read(t, "define void @f() { br label %a a: br label %b b: ret void }"))
	jump, a, b := f.ir.Blocks[0].Term.(*ir.TermBr), f.ir.Blocks[1], f.ir.Blocks[2]
	restore := f.Checkpoint()
	if jump.Target = b; jump.Succs()[0] != b || a.Parent != f.ir {
		t.Error("a parsed branch has cached successors, or a block has no parent")
	}
	if restore(); jump.Succs()[0] != a {
		t.Error("restoring keeps cached successors")
	}
}

func TestScalableTypesKeepVscale(t *testing.T) {
	f := open(t, read(t, `define void @f(<vscale x 4 x i32> %v, <vscale x 4 x float> %w, ptr %p) {
		%i = icmp eq <vscale x 4 x i32> %v, %v
		%f = fcmp oeq <vscale x 4 x float> %w, %w
		%s = shufflevector <vscale x 4 x i32> %v, <vscale x 4 x i32> poison, <vscale x 2 x i32> zeroinitializer
		%g = getelementptr i8, ptr %p, <vscale x 4 x i32> %v
		ret void }`))
	for name, expected := range map[string]string{"i": "4 x i1", "f": "4 x i1", "s": "2 x i32", "g": "4 x ptr"} {
		if got := f.Module.TypeString(f.value(name).Type()); got != "<vscale x "+expected+">" {
			t.Errorf("%%%s has type %s", name, got)
		}
	}
}

func TestNamesAreRenumberedAndUnique(t *testing.T) {
	f := open(t, read(t, `define i32 @f(i32 %a, i32) {
		%2 = add i32 %a, 0
		%3 = add i32 %2, %0
		br label %4
		4: ret i32 %3 }`))
	replace(f, f.value("2"), f.ir.Params[0])
	last := f.ir.Blocks[1]
	for _, name := range []string{"a", "a", "a.1", "7", "", "x \"y\"\n", `"`} {
		inst := &ir.InstXor{X: f.value("3"), Y: f.value("3"), Typ: types.I32}
		inst.SetName(name)
		last.Insts = append(last.Insts, inst)
	}
	out := written(t, f.Module)
	expect(t, out, "%2 = add i32 %a, %0", "\n3:\n", "%a.1 =", "%a.2 =", "%a.1.1 =", `%"7" =`, "%4 = xor", `%"x \22y\22\0A" =`, `%"\22" =`)
	through(t, out, "llvm-as-16")
}

func TestIntegersWrap(t *testing.T) {
	f := open(t, read(t, `define void @f() {
		%a = add i8 255, -1
		%b = add i1 -1, true
		%c = add i128 340282366920938463463374607431768211455, 18446744073709551616
		%d = add i32 4096, 4096
		ret void }`))
	for _, name := range []string{"a", "b", "c"} {
		if n, ok := llfile.IntValue(f.inst(name).(*ir.InstAdd).X); n != -1 || !ok {
			t.Errorf("%%%s: IntValue = %d, %v, expected -1", name, n, ok)
		}
	}
	if _, ok := llfile.IntValue(f.inst("c").(*ir.InstAdd).Y); ok {
		t.Error("IntValue fits 2^64 into 64 bits")
	}
	f.inst("a").(*ir.InstAdd).X, f.inst("a").(*ir.InstAdd).Y = llfile.Int(types.I8, 300), constant.NewInt(types.I8, 200)
	expect(t, written(t, f.Module), "add i8 44, -56", "add i1 true, true", "add i128 -1, 18446744073709551616", "add i32 4096, 4096")
}

func TestFloatsPrintExactly(t *testing.T) {
	for expected, c := range map[string]constant.Constant{
		"float 0x3FB99999A0000000": llfile.Float(types.Float, 0.1),
		"float 0x4180000000000000": llfile.Float(types.Float, 1<<25),
		"float 0x7FF00000A0000000": llfile.FloatFromBits(types.Float, 0x7F800005), // a signalling NaN
		"float 0x7FF0000000000000": llfile.Float(types.Float, 1e300),
		"double -0.000000e+00":     llfile.Float(types.Double, math.Copysign(0, -1)),
		"half 0xH0001":             llfile.Float(types.Half, 0x1p-24),
		"half 0xH7C00":             llfile.Float(types.Half, 65520), // a tie, which rounds up to infinity
	} {
		f := open(t, read(t, "define void @f() { ret void }"))
		f.ir.Blocks[0].Insts = []ir.Instruction{&ir.InstFNeg{X: c, Typ: c.Type()}}
		expect(t, written(t, f.Module), "fneg "+expected+"\n")
	}
}

func TestFloatConversions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		bits := random.Uint64()
		for typ, mask := range map[types.Type]uint64{types.Half: math.MaxUint16, types.Float: math.MaxUint32, types.Double: math.MaxUint64} {
			if got, ok := llfile.FloatBits(llfile.FloatFromBits(typ, bits&mask)); got != bits&mask || !ok {
				t.Fatalf("%s %#x came back as %#x", typ, bits&mask, got)
			}
		}
		x := math.Ldexp(random.NormFloat64(), random.IntN(300)-160)
		if got, _ := llfile.FloatBits(llfile.Float(types.Float, x)); got != uint64(math.Float32bits(float32(x))) {
			t.Fatalf("%g rounds to %#x", x, got)
		}
	}
}

func TestFlagsInFieldsOfNewInstructions(t *testing.T) {
	f := open(t, readAs(t, 16, "define void @f(i32 %x, float %y, ptr %p) { ret void }"))
	x, y, p := f.ir.Params[0], f.ir.Params[1], f.ir.Params[2]
	or, and := &ir.InstOr{X: x, Y: x, Typ: x.Typ}, &ir.InstAnd{X: x, Y: x, Typ: x.Typ}
	choice := &ir.InstSelect{Cond: constant.True, ValueTrue: x, ValueFalse: x, Typ: x.Typ}
	f.SetFlags(or, llfile.Disjoint)
	f.SetFlags(and, llfile.NSW)
	f.SetFlags(choice, llfile.Fast)
	f.ir.Blocks[0].Insts = []ir.Instruction{
		or, and, choice,
		&ir.InstAdd{X: x, Y: x, Typ: x.Typ, OverflowFlags: []enum.OverflowFlag{enum.OverflowFlagNSW}},
		&ir.InstFAdd{X: y, Y: y, Typ: y.Typ, FastMathFlags: []enum.FastMathFlag{enum.FastMathFlagFast}},
		&ir.InstGetElementPtr{ElemType: x.Typ, Src: p, Indices: []value.Value{x}, Typ: llfile.Ptr, InBounds: true},
	}
	expect(t, written(t, f.Module), "= or i32", "= and i32", "select i1", "add nsw i32", "fadd fast float", "getelementptr inbounds i32")
}
