package cost_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"math"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/target"
	"llopt/internal/vectorizer/cost"
	"llopt/internal/vectorizer/expr"
)

// The tests here read what the code generator can emit from its source, so that a new operation with no cost fails them.

var processors = []struct{ triple, cpu string }{
	{"x86_64-linux-gnu", "x86-64"}, {"x86_64-linux-gnu", "x86-64-v2"}, {"x86_64-linux-gnu", "x86-64-v3"}, {"x86_64-linux-gnu", "znver4"},
	{"aarch64-linux-gnu", "generic"}, {"aarch64-linux-gnu", "neoverse-v2"},
}

// inspectSources visits the syntax of the packages in these directories of internal, without their tests.
func inspectSources(t *testing.T, visit func(ast.Node), directories ...string) {
	t.Helper()
	for _, directory := range directories {
		requireSuccess(t, filepath.WalkDir(filepath.Join("..", "..", directory), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
			if err == nil {
				for n := range ast.Preorder(file) {
					visit(n)
				}
			}
			return err
		}))
	}
}

// emitters are the directories whose code writes the IR of a trial.
var emitters = []string{"irbuild", "target", "vectorizer/codegen", "vectorizer/recurrence"}

// getIdentifier returns the last name in x or pkg.x.
func getIdentifier(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// getString returns a string literal, or the format of a Sprintf with 2 for each number, or else "".
func getString(e ast.Node) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value) // "" for a number
		return strings.ReplaceAll(text, "%d", "2")
	case *ast.CallExpr:
		if getIdentifier(e.Fun) == "Sprintf" {
			return getString(e.Args[0])
		}
	}
	return ""
}

var targetIntrinsic = regexp.MustCompile(`^(x86|aarch64)\.[\w.]+$`)

func listEmittedIntrinsics(t *testing.T) []string {
	names := []string{"vector.reduce.fmin", "vector.reduce.fmax"}
	for op := range expr.Pack {
		if _, ok := expr.FindIntrinsic(op.String()); ok {
			names = append(names, op.String())
		}
		if op.IsReducible() {
			names = append(names, "vector.reduce."+op.String())
		}
	}
	inspectSources(t, func(n ast.Node) {
		if name := getString(n); targetIntrinsic.MatchString(name) {
			names = append(names, name)
		}
		if call, ok := n.(*ast.CallExpr); ok && len(call.Args) > 0 && getString(call.Args[0]) != "" {
			switch name := getString(call.Args[0]); getIdentifier(call.Fun) {
			case "Intrinsic", "Call":
				names = append(names, name)
			case "getName":
				names = append(names, "aarch64.sve."+name+".nxv4i32")
			}
		}
	}, append(slices.Clip(emitters), "vectorizer")...)
	// If-conversion passes these on from the input.
	inspectSources(t, func(n ast.Node) {
		if spec, ok := n.(*ast.ValueSpec); ok && spec.Names[0].Name == "elementwise" {
			for _, entry := range spec.Values[0].(*ast.CompositeLit).Elts {
				names = append(names, getString(entry.(*ast.KeyValueExpr).Key))
			}
		}
	}, "vectorizer/ifconvert")
	// One name for each way of finding them shows that the search still matches the source.
	for _, name := range []string{"umin", "vector.reduce.xor", "x86.avx2.psad.bw", "masked.gather", "aarch64.sve.ld2.sret.nxv4i32", "roundeven"} {
		if !slices.Contains(names, name) {
			t.Errorf("the search of the source did not find the intrinsic %s", name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkEstimate also catches irbuild.Scalarized, which is negative, where it is taken for a cost.
func checkEstimate(t *testing.T, description string, e cost.Estimate, mayBeFree bool) {
	t.Helper()
	parts := []float64{e.Scalar, e.Vector, e.Shuffles, e.Multiplies, e.Loads, e.Stores, e.Divider, e.Stalls, e.Latency}
	switch {
	case e.UnknownOperation != "":
		t.Errorf("%s: the operation %s has no cost", description, e.UnknownOperation)
	case slices.ContainsFunc(parts, func(x float64) bool { return !(x >= 0) || math.IsInf(x, 0) }):
		t.Errorf("%s: the estimate is negative or not finite: %s", description, e)
	case e.CountSlots() == 0 && !mayBeFree:
		t.Errorf("%s: the estimate is 0", description)
	}
}

func TestEveryIntrinsicHasCost(t *testing.T) {
	names, model := listEmittedIntrinsics(t), newModel(t, "define void @f() {\n ret void\n}")
	for _, p := range processors {
		model.Target = target.New(p.triple, p.cpu, "").NewSubtarget()
		for _, name := range names {
			if architecture, _, _ := strings.Cut(name, "."); targetIntrinsic.MatchString(name) && !strings.HasPrefix(p.triple, architecture) {
				continue
			}
			for _, element := range []expr.Type{expr.I8, expr.I16, expr.I32, expr.I64, expr.F32, expr.F64} {
				vector := irbuild.Type(element, irbuild.Fixed(model.Target.RegisterBits/element.Bits))
				call := model.Func.Intrinsic(name, vector, slices.Repeat([]value.Value{ir.NewParam("x", vector)}, 3)...)
				checkEstimate(t, fmt.Sprintf("%s on %s for %s", name, vector, p.cpu), model.RateInstructions([]ir.Instruction{call}), false)
			}
		}
	}
}

// instructionSamples has INT, FLOAT and the other capitals for types, which are scalars or vectors.
const instructionSamples = `
define void @f(INT %i, INT %j, FLOAT %x, FLOAT %y, BOOL %c, POINTER %pointers, NARROW %narrow, SINGLE %single, DOUBLE %double,
               ptr %p, <4 x i32> %v, i32 %element, { i32, i32 } %pair) {
entry:
  %add = add INT %i, %j
  %sub = sub INT %i, %j
  %mul = mul INT %i, %j
  %udiv = udiv INT %i, %j
  %sdiv = sdiv INT %i, %j
  %urem = urem INT %i, %j
  %srem = srem INT %i, %j
  %shl = shl INT %i, %j
  %lshr = lshr INT %i, %j
  %ashr = ashr INT %i, %j
  %and = and INT %i, %j
  %or = or INT %i, %j
  %xor = xor INT %i, %j
  %mul.constant = mul INT %i, SEVEN
  %sdiv.constant = sdiv INT %i, SEVEN
  %urem.constant = urem INT %i, SEVEN
  %shl.constant = shl INT %i, SEVEN
  %lshr.constant = lshr INT %i, SEVEN
  %ashr.constant = ashr INT %i, SEVEN
  %and.mask = and BOOL %c, %c
  %fadd = fadd FLOAT %x, %y
  %fsub = fsub FLOAT %x, %y
  %fmul = fmul FLOAT %x, %y
  %fdiv = fdiv FLOAT %x, %y
  %frem = frem FLOAT %x, %y
  %fneg = fneg FLOAT %x
  %icmp = icmp slt INT %i, %j
  %icmp.unsigned = icmp ult INT %i, %j
  %fcmp = fcmp olt FLOAT %x, %y
  %select = select BOOL %c, INT %i, INT %j
  %zext = zext NARROW %narrow to INT
  %sext = sext NARROW %narrow to INT
  %zext.mask = zext BOOL %c to INT
  %fptrunc = fptrunc DOUBLE %double to SINGLE
  %fpext = fpext SINGLE %single to DOUBLE
  %fptosi = fptosi FLOAT %x to INT
  %fptoui = fptoui FLOAT %x to INT
  %sitofp = sitofp INT %i to FLOAT
  %uitofp = uitofp INT %i to FLOAT
  %load = load INT, ptr %p
  store INT %i, ptr %p
  %extract = extractelement <4 x i32> %v, i64 1
  %extract.variable = extractelement <4 x i32> %v, i32 %element
  %insert = insertelement <4 x i32> %v, i32 %element, i64 1
  %shuffle = shufflevector <4 x i32> %v, <4 x i32> %v, <4 x i32> <i32 3, i32 6, i32 1, i32 4>
  %splat = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %free
free:
  %phi = phi INT [ %i, %entry ]
  %trunc = trunc INT %i to NARROW
  %sext.mask = sext BOOL %c to INT
  %freeze = freeze INT %i
  %bitcast = bitcast <4 x i32> %v to <2 x i64>
  %ptrtoint = ptrtoint POINTER %pointers to INT
  %inttoptr = inttoptr INT %i to POINTER
  %gep = getelementptr i8, ptr %p, INT %i
  %field = extractvalue { i32, i32 } %pair, 0
  %alloca = alloca i32
  ret void
}`

func expandSamples(laneCount, integerBits int) string {
	getType := func(element string) string {
		if laneCount == 1 {
			return element
		}
		return fmt.Sprintf("<%d x %s>", laneCount, element)
	}
	integer, seven, float := fmt.Sprint("i", integerBits), "7", "float"
	if laneCount > 1 {
		seven = "splat (" + integer + " 7)"
	}
	if integerBits == 64 {
		float = "double"
	}
	return strings.NewReplacer("POINTER", getType("ptr"), "INT", getType(integer), "NARROW", getType(fmt.Sprint("i", integerBits/2)), "BOOL", getType("i1"),
		"FLOAT", getType(float), "SINGLE", getType("float"), "DOUBLE", getType("double"), "SEVEN", seven).Replace(instructionSamples)
}

func TestEveryOpcodeHasCost(t *testing.T) {
	isSampled := map[string]bool{"InstCall": true} // by TestEveryIntrinsicHasCost
	for _, laneCount := range []int{1, 4, 32} {
		for _, integerBits := range []int{8, 16, 32, 64} {
			model := newModel(t, expandSamples(laneCount, integerBits))
			for _, p := range processors {
				model.Target = target.New(p.triple, p.cpu, "").NewSubtarget()
				for _, b := range model.CFG.RPO() {
					for i, inst := range b.Insts {
						isSampled[reflect.TypeOf(inst).Elem().Name()] = true
						description := fmt.Sprintf("%s (%s, index %d) with %d lanes of %d bits for %s", llfile.Opcode(inst), b.Name(), i, laneCount, integerBits, p.cpu)
						checkEstimate(t, description, model.RateInstructions([]ir.Instruction{inst}), b.Name() == "free")
					}
				}
			}
		}
	}
	emittedCount := 0
	inspectSources(t, func(n ast.Node) {
		if literal, ok := n.(*ast.CompositeLit); ok && instructionType.MatchString(getIdentifier(literal.Type)) {
			if emittedCount++; !isSampled[getIdentifier(literal.Type)] {
				t.Errorf("the code generator emits ir.%s, which instructionSamples lacks", getIdentifier(literal.Type))
			}
		}
	}, emitters...)
	if emittedCount < len(isSampled)/2 {
		t.Errorf("the search of the source found only %d instructions", emittedCount)
	}
}

var instructionType = regexp.MustCompile(`^Inst[A-Z]`)

func TestUnknownOperationIsReported(t *testing.T) {
	for expected, instruction := range map[string]string{
		"sin":             "call <4 x float> @llvm.sin.v4f32(<4 x float> %x)",
		"x86.sse.rcp.ps":  "call <4 x float> @llvm.x86.sse.rcp.ps(<4 x float> %x)",
		"aarch64.neon.ld": "call <4 x float> @llvm.aarch64.neon.ld(<4 x float> %x)",
		"atomicrmw":       "atomicrmw add ptr %p, i32 1 monotonic",
	} {
		model := newModel(t, `declare <4 x float> @llvm.sin.v4f32(<4 x float>)
declare <4 x float> @llvm.x86.sse.rcp.ps(<4 x float>)
declare <4 x float> @llvm.aarch64.neon.ld(<4 x float>)
define void @f(<4 x float> %x, ptr %p) {
  %result = `+instruction+`
  ret void
}`)
		if actual := model.RateBlocks(model.CFG.RPO()).Estimates[cost.Weighted].UnknownOperation; actual != expected {
			t.Errorf("%s: UnknownOperation is %q, expected %q", instruction, actual, expected)
		}
	}
}
