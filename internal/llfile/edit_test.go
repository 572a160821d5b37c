package llfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/llfile"
)

// forEachVersion runs test on src, which is written with typed pointers, as each version prints it.
func forEachVersion(t *testing.T, src string, test func(t *testing.T, version int, f function)) {
	for _, version := range []int{14, 16, 19, 22} {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			t.Parallel()
			args := []string{"-S"}
			if version == 16 {
				args = append(args, "-opaque-pointers")
			}
			test(t, version, open(t, readAs(t, version, through(t, src, fmt.Sprint("opt-", version), args...))))
		})
	}
}

// add appends inst to b.
func add[T ir.Instruction](b *ir.Block, inst T) T {
	b.Insts = append(b.Insts, inst)
	return inst
}

func TestNewInstructionsRunInEveryVersion(t *testing.T) {
	const src = `%S = type { i64, [8 x i32], %S* }
		@s = global %S { i64 0, [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8], %S* @s }
		@format = constant [4 x i8] c"%d\0A\00"
		declare i32 @printf(i8*, ...)
		define i32 @f(%S* %s) {
		entry:
		  %bytes = bitcast %S* %s to i8*
		  %data = getelementptr %S, %S* %s, i64 0, i32 1, i64 0
		  br label %next
		next:
		  ret i32 0
		}
		define i32 @main() {
		  %n = call i32 @f(%S* @s)
		  call i32 (i8*, ...) @printf(i8* getelementptr ([4 x i8], [4 x i8]* @format, i64 0, i64 0), i32 %n)
		  ret i32 0
		}`
	forEachVersion(t, src, func(t *testing.T, version int, f function) {
		entry, b, s, data := f.ir.Blocks[0], f.ir.Blocks[1], f.ir.Params[0], f.value("data")
		v4, pointers, mask := types.NewVector(4, types.I32), types.NewVector(4, llfile.Ptr), types.NewVector(4, types.I1)
		all, zero, align := llfile.Int(mask, 1), llfile.Int(v4, 0), llfile.Int(types.I32, 4)

		phi := add(b, &ir.InstPhi{Incs: []*ir.Incoming{{X: data, Pred: entry}}, Typ: llfile.Ptr})
		upper := add(b, &ir.InstGetElementPtr{ElemType: types.I8, Src: phi, Indices: []value.Value{llfile.Int(types.I64, 16)}, Typ: llfile.Ptr})
		differ := add(b, &ir.InstICmp{Pred: enum.IPredNE, X: upper, Y: s, Typ: types.I1})
		chosen := add(b, &ir.InstSelect{Cond: differ, ValueTrue: data, ValueFalse: s, Typ: llfile.Ptr})
		low := add(b, &ir.InstLoad{ElemType: v4, Src: chosen, Align: 4})                         // 1 2 3 4
		high := add(b, f.Intrinsic("masked.load", v4, upper, align, all, zero))                  // 5 6 7 8
		joined := add(b, f.Intrinsic("vector.splice", v4, low, high, llfile.Int(types.I32, -1))) // 4 5 6 7
		add(b, f.Intrinsic("masked.store", types.Void, joined, data, align, all))
		lanes := add(b, &ir.InstGetElementPtr{ElemType: types.I32, Src: data, Indices: []value.Value{add(b, f.Intrinsic("stepvector", v4))}, Typ: pointers})
		gathered := add(b, f.Intrinsic("masked.gather", v4, lanes, align, all, zero))
		scaled := add(b, &ir.InstMul{X: add(b, f.Intrinsic("vector.reverse", v4, gathered)), Y: low, Typ: v4}) // 7 12 15 16
		add(b, f.Intrinsic("masked.scatter", types.Void, scaled, lanes, align, all))
		add(b, f.Intrinsic("masked.compressstore", types.Void, add(b, &ir.InstLoad{ElemType: v4, Src: data, Align: 4}), upper, all))
		add(b, &ir.InstStore{Src: upper, Dst: s, Align: 8})
		back := add(b, f.Asm("", "=r,0", false, llfile.Ptr, add(b, &ir.InstLoad{ElemType: llfile.Ptr, Src: s, Align: 8})))
		b.Term.(*ir.TermRet).X = add(b, f.Intrinsic("vector.reduce.add", types.I32, add(b, &ir.InstLoad{ElemType: v4, Src: back, Align: 4})))

		out := written(t, f.Module)
		if got := through(t, through(t, out, fmt.Sprint("llvm-as-", version)), fmt.Sprint("lli-", version)); got != "50\n" {
			t.Errorf("the program prints %q, expected 50:\n%s", got, out)
		}
		// LLVM upgrades any form but its own, which would show as a difference.
		printed := through(t, out, fmt.Sprint("opt-", version), "-S")
		for line := range strings.Lines(out) {
			if _, name, ok := strings.Cut(line, " @llvm."); ok {
				name, _, _ = strings.Cut(name, "(")
				expect(t, printed, " @llvm."+name+"(")
			}
		}
	})
}

func TestScalableCodeCompilesInEveryVersion(t *testing.T) {
	forEachVersion(t, "define void @f(i32* %p, i64 %n) { ret void }", func(t *testing.T, version int, f function) {
		b, p, n := f.ir.Blocks[0], f.ir.Params[0], f.ir.Params[1]
		v := &types.VectorType{Scalable: true, Len: 4, ElemType: types.I32}
		mask := &types.VectorType{Scalable: true, Len: 4, ElemType: types.I1}
		active := add(b, f.Intrinsic("get.active.lane.mask", mask, add(b, f.Intrinsic("vscale", types.I64)), n))
		loaded := add(b, f.Intrinsic("aarch64.sve.ldff1.nxv4i32", v, active, p))
		sum := add(b, &ir.InstAdd{X: loaded, Y: llfile.Int(v, 7), Typ: v})
		add(b, f.Intrinsic("masked.store", types.Void, sum, p, llfile.Int(types.I32, 4), active))
		if f.Module.HasIntrinsic("cttz.elts") != (version >= 19) {
			t.Error("HasIntrinsic is wrong about cttz.elts")
		} else if version >= 19 {
			add(b, &ir.InstStore{Src: add(b, f.Intrinsic("cttz.elts", types.I64, active, constant.True)), Dst: p})
		}
		assembly := through(t, written(t, f.Module), fmt.Sprint("llc-", version), "-mtriple=aarch64", "-mattr=+sve")
		expect(t, assembly, "whilelo", "ldff1w", "#7", "not llvm.")
	})
}

func TestTypedPointersThroughPhisAndCalls(t *testing.T) {
	f := open(t, read(t, `declare { float*, i8 } @pair()
		declare float* @get()
		declare void @use(i64*)
		declare i32 @personality(...)
		define i16* @f(i1 %c, i32* %p) personality i32 (...)* @personality {
		entry:
		  %pair = call { float*, i8 } @pair()
		  br i1 %c, label %call, label %join
		call:
		  %got = invoke float* @get() to label %join unwind label %pad
		pad:
		  landingpad { i8*, i32 } cleanup
		  unreachable
		join:
		  %wide = bitcast i32* %p to i64*
		  call void @use(i64* %wide)
		  ret i16* null
		}`))
	entry, invoking, join := f.ir.Blocks[0], f.ir.Blocks[1], f.ir.Blocks[3]
	pair := f.value("pair")
	pointer := &ir.InstPhi{Incs: []*ir.Incoming{{X: f.ir.Params[1], Pred: entry}, {X: invoking.Term.(value.Value), Pred: invoking}}, Typ: llfile.Ptr}
	aggregate := &ir.InstPhi{Incs: []*ir.Incoming{{X: constant.NewUndef(pair.Type()), Pred: entry}, {X: pair, Pred: invoking}}, Typ: pair.Type()}
	first := &ir.InstExtractValue{X: aggregate, Indices: []uint64{0}, Typ: llfile.Ptr}
	join.Insts[0].(*ir.InstCall).Args[0] = first
	join.Insts = append([]ir.Instruction{pointer, aggregate, first}, join.Insts...)
	join.Term.(*ir.TermRet).X = pointer
	through(t, written(t, f.Module), "llvm-as-14")
}

func TestIntrinsicName(t *testing.T) {
	for name, expected := range map[string]string{
		"llvm.fmuladd.v4f32": "fmuladd", "llvm.experimental.stepvector.nxv4i32": "stepvector", "llvm.log2.f64": "log2",
		"llvm.masked.load.v4i32.p0v4i32": "masked.load", "llvm.vector.interleave2.v8i8": "vector.interleave2",
		"llvm.lifetime.start.p0": "lifetime.start", "llvm.assume": "assume", "sqrt": "",
		"llvm.aarch64.sve.udot.nxv4i32": "aarch64.sve.udot.nxv4i32",
	} {
		if got := llfile.IntrinsicName(&ir.InstCall{Callee: &ir.Func{GlobalName: name}}); got != expected {
			t.Errorf("IntrinsicName(%s) = %q, expected %q", name, got, expected)
		}
	}
}

const loop = `define float @f(ptr %p) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %x = load i32, ptr %p, align 4, !range !3, !tbaa !4
  %y = call nnan reassoc noundef float @llvm.fabs.f32(float noundef 1.0)
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop, !llvm.loop !0, !prof !7
exit:
  ret float %y
}
declare float @llvm.fabs.f32(float)
attributes #0 = { nosync memory(argmem: read) vscale_range(1,16) alignstack=16 "target-cpu"="znver4" }
!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.vectorize.width", i32 8}
!3 = !{i32 0, i32 5}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"root"}
!7 = !{!"branch_weights", i32 -294967296, i32 1}
`

func TestCheckpointUndoesEverything(t *testing.T) {
	expected := reprint(t, read(t, loop))
	f := open(t, read(t, loop))
	restore := f.Checkpoint()
	for range 2 {
		b, phi := f.ir.Blocks[1], f.inst("i").(*ir.InstPhi)
		phi.Incs[0].X, phi.LocalName = llfile.Int(types.I64, 5), "renamed"
		f.SetFlags(f.inst("next"), 0)
		f.DropAssumptions(f.inst("x"))
		f.SetLoopProperties(b.Term, nil, llfile.LoopProperty{Name: "unroll.disable"})
		f.SetWeights(b.Term, []uint32{1, 2})
		f.DropMemoryEffects()
		b.Insts[2] = f.Intrinsic("vscale", types.I32)
		b.Term.(*ir.TermCondBr).TargetTrue = b
		f.ir.Blocks = slices.Delete(f.ir.Blocks, 2, 3)
		restore()
	}
	if diff := cmp.Diff(expected, written(t, f.Module)); diff != "" {
		t.Error(diff)
	}

	untouched := read(t, loop)
	restore = untouched.Func("f").Checkpoint()
	open(t, untouched).SetAttr("cold", "")
	if restore(); untouched.Func("f").IsChanged() || written(t, untouched) != loop {
		t.Error("restoring to before the parse does not give the input")
	}
}

func TestCloneAndDropAssumptions(t *testing.T) {
	f := open(t, read(t, loop))
	exit := f.ir.Blocks[2]
	for _, name := range []string{"next", "x", "y"} {
		add(exit, f.Clone(f.inst(name)))
		f.DropAssumptions(add(exit, f.Clone(f.inst(name))))
	}
	f.CopyAliasInfo(add(exit, &ir.InstStore{Src: f.value("x"), Dst: f.ir.Params[0]}), f.inst("x"))
	out := written(t, f.Module)
	expect(t, out, "%next.1 = add nuw nsw i64", "%next.2 = add i64",
		"%x.1 = load i32, ptr %p, align 4, !range !3, !tbaa !4\n", "%x.2 = load i32, ptr %p, align 4, !tbaa !4\n",
		"%y.1 = call reassoc nnan noundef float @llvm.fabs.f32(float noundef 1.0", "%y.2 = call reassoc float @llvm.fabs.f32(float 1.0",
		"store i32 %x, ptr %p, !tbaa !4")
	through(t, out, "llvm-as-22")
}

func TestLoopPropertiesAndWeights(t *testing.T) {
	f := open(t, read(t, loop))
	latch := f.ir.Blocks[1].Term
	if w, hint := f.Weights(latch); !slices.Equal(w, []uint32{4000000000, 1}) || hint {
		t.Errorf("Weights = %v, %v", w, hint)
	}
	f.SetWeights(latch, []uint32{1, 2000})
	if w, hint := f.Weights(latch); !slices.Equal(w, []uint32{1, 2000}) || !hint {
		t.Errorf("Weights = %v, %v after SetWeights", w, hint)
	}
	f.SetWeights(f.ir.Blocks[0].Term, []uint32{3, 4}) // too many for a jump
	f.SetLoopProperties(latch, latch, llfile.LoopProperty{Name: "vectorize.width", Value: llfile.Int(types.I32, 1)})
	f.SetLoopProperties(latch, latch, llfile.LoopProperty{Name: "vectorize.enable", Value: constant.False})
	for name, expected := range map[string]int64{"mustprogress": 1, "vectorize.width": 1, "vectorize.enable": 0} {
		if got, ok := f.LoopProperty(latch, name); got != expected || !ok {
			t.Errorf("%s = %d, %v", name, got, ok)
		}
	}
	out := written(t, f.Module)
	expect(t, out, "br label %loop\n", "!prof !8, !llvm.loop !9", `!8 = !{!"branch_weights", i32 1, i32 2000}`,
		"!9 = distinct !{!9, !1, !10, !11}", `!10 = !{!"llvm.loop.vectorize.width", i32 1}`, "not !12")
	through(t, out, "llvm-as-22")
}

func TestAttributes(t *testing.T) {
	m := read(t, "; Function Attrs: nosync\n"+loop)
	f := m.Func("f")
	if got, _ := f.Attr("vscale_range"); got != "1,16" {
		t.Errorf("vscale_range = %q", got)
	}
	f.DropMemoryEffects()
	f.SetAttr("target-cpu", "a\" } \\")
	f.SetAttr("cold", "")
	out := written(t, m)
	expect(t, out, "(ptr %p) #1 {", "not Function Attrs", `#1 = { vscale_range(1,16) alignstack=16 "target-cpu"="a\22 } \5C" cold }`, m.Func("f").InputBody())
	through(t, out, "llvm-as-22")
}

func TestBlockAddressesFollowTheirBlocks(t *testing.T) {
	f := open(t, read(t, `@table = constant [2 x ptr] [ptr blockaddress(@f, %3), ptr blockaddress(@f, %4)]
		define void @f(ptr %0) {
		  %2 = getelementptr i8, ptr %0, i64 0
		  indirectbr ptr %2, [label %3]
		3: ret void
		4: ret void
		}`))
	if f.IsAddressTaken(f.ir.Blocks[0]) || !f.IsAddressTaken(f.ir.Blocks[1]) {
		t.Error("AddressTaken is wrong")
	}
	replace(f, f.value("2"), f.ir.Params[0])
	f.ir.Blocks = f.ir.Blocks[:2]
	out := written(t, f.Module)
	expect(t, out, "[ptr blockaddress(@f, %2), ptr inttoptr (i32 1 to ptr)]")
	through(t, out, "llvm-as-22")
}

func TestDebugRecordsAreRepaired(t *testing.T) {
	const src = `define i32 @f(i32 %0) !dbg !3 {
		  %2 = add i32 %0, 1
		  call void @llvm.dbg.value(metadata i32 %2, metadata !4, metadata !DIExpression()), !dbg !5
		  %3 = add i32 %0, 2
		  call void @llvm.dbg.value(metadata !DIArgList(i32 %3, i32 %2), metadata !4, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !5
		  %4 = add i32 %0, 3
		  %5 = add i32 %0, 4
		  call void @llvm.dbg.value(metadata i32 %5, metadata !4, metadata !DIExpression()), !dbg !5
		  br label %6
		6:
		  ret i32 %3
		}
		declare void @llvm.dbg.value(metadata, metadata, metadata)
		!llvm.dbg.cu = !{!0}
		!llvm.module.flags = !{!2}
		!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
		!1 = !DIFile(filename: "a.c", directory: "/")
		!2 = !{i32 2, !"Debug Info Version", i32 3}
		!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
		!4 = !DILocalVariable(name: "x", scope: !3)
		!5 = !DILocation(line: 2, scope: !3)`
	forEachVersion(t, src, func(t *testing.T, version int, f function) {
		entry, last := f.ir.Blocks[0], f.ir.Blocks[1]
		if len(entry.Insts) != 4 {
			t.Fatalf("passes see %d instructions, expected 4", len(entry.Insts))
		}
		// Delete %2 and %4, and sink %5 below its record.
		entry.Insts, last.Insts = entry.Insts[1:2], entry.Insts[3:]
		f.PrintAndFree(func(a, b *ir.Block) bool { return a == entry || a == b })
		out := written(t, f.Module)
		gone := map[bool]string{true: "i32 undef", false: "i32 poison"}[version == 14]
		if expect(t, out, "!DIArgList(i32 %2, "+gone+")"); strings.Count(out, gone) != 3 {
			t.Errorf("expected three values optimized out:\n%s", out)
		}
		through(t, out, fmt.Sprint("llvm-as-", version))
	})
}

func TestRemoveAndSetTriple(t *testing.T) {
	const src = "target datalayout = \"e\"\ntarget triple = \"x\"\n; Function Attrs: cold\ndefine void @f() { ret void }\n"
	m := read(t, src)
	m.Remove(m.Func("f"))
	m.SetTriple("aarch64", true)
	if got := strings.TrimSpace(written(t, m)); got != `target triple = "aarch64"` {
		t.Errorf("left %q", got)
	}
	m = read(t, src+`^0 = gv: (name: "f")`)
	m.Remove(m.Func("f"))
	expect(t, written(t, m), "define void @f")
}

func TestDebugRecordsKeepTheirOrderWhenBlocksMerge(t *testing.T) {
	f := open(t, read(t, `define void @f() {
		  #dbg_value(i8 1, !{}, !DIExpression(), !{})
		  br label %next
		next:
		  #dbg_value(i8 2, !{}, !DIExpression(), !{})
		  %a = add i8 1, 1
		  ret void
		}`))
	entry, next := f.ir.Blocks[0], f.ir.Blocks[1]
	entry.Insts, entry.Term, f.ir.Blocks = next.Insts, next.Term, f.ir.Blocks[:1]
	expect(t, written(t, f.Module), "#dbg_value(i8 1, !{}, !DIExpression(), !{})\n    #dbg_value(i8 2, !{}, !DIExpression(), !{})\n  %a = add")
}
