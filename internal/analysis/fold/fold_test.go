package fold_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/fold"
	"llopt/internal/llfile"
	"llopt/test/testenv"
	"llopt/test/toolchain"
)

// edges returns the numbers of a width at which operations change their behaviour.
func edges(width uint) []string {
	half := new(big.Int).Lsh(big.NewInt(1), width-1)
	return []string{"0", "1", "-1", "3", "-7", fmt.Sprint(width - 1), fmt.Sprint(width), half.String(), half.Sub(half, big.NewInt(1)).String()}
}

// operations lists instructions with constant operands, each after the type of its result.
func operations() (ops [][2]string) {
	add := func(result, format string, args ...any) {
		ops = append(ops, [2]string{result, fmt.Sprintf(format, args...)})
	}
	for _, width := range []uint{5, 8, 64, 128} {
		t := fmt.Sprint("i", width)
		for _, x := range edges(width) {
			add("i3", "trunc %s %s to i3", t, x)
			add("i130", "sext %s %s to i130", t, x)
			add("i130", "zext %s %s to i130", t, x)
			add("float", "sitofp %s %s to float", t, x)
			add("double", "uitofp %s %s to double", t, x)
			for _, y := range edges(width) {
				for op := range strings.FieldsSeq("add sub mul and or xor udiv sdiv urem srem shl lshr ashr") {
					add(t, "%s %s %s, %s", op, t, x, y)
				}
				for pred := range strings.FieldsSeq("eq ne ult ule ugt uge slt sle sgt sge") {
					add("i1", "icmp %s %s %s, %s", pred, t, x, y)
				}
				for op := range strings.FieldsSeq("smin smax umin umax") {
					add(t, "call %[2]s @llvm.%[1]s.%[2]s(%[2]s %[3]s, %[2]s %[4]s)", op, t, x, y)
				}
			}
		}
	}
	floats := []string{"0.0", "-0.0", "1.5", "0x7FF0000000000000", "0x7FF8000000000000"}
	for pred := range strings.FieldsSeq("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true") {
		for _, x := range floats {
			for _, y := range floats {
				add("i1", "fcmp %s float %s, %s", pred, x, y)
			}
		}
	}
	return ops
}

// LLVM's own folder is the test oracle. Where it gives poison, the operation is undefined and must not fold here.
func TestAgreesWithLLVM(t *testing.T) {
	opt, dir, ops := testenv.Tool(t, toolchain.Latest.Tool("opt")), t.TempDir(), operations()
	var text strings.Builder
	text.WriteString("define void @f(ptr %p) {\n")
	for i, op := range ops {
		fmt.Fprintf(&text, "%%r%d = %s\nstore volatile %s %%r%[1]d, ptr %%p\n", i, op[1], op[0])
	}
	text.WriteString("ret void\n}\n")
	if err := toolchain.WriteFiles(dir, map[string]string{"in.ll": text.String()}); err != nil {
		t.Fatal(err)
	}
	folded, err := toolchain.Cmd(opt, "-S", "-passes=instsimplify", "in.ll").In(dir).Output(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	m, ours := parse(t, text.String())
	_, stores := parse(t, folded)
	for i, op := range ops {
		got, expected := fold.Inst(m, ours[2*i], fold.LookUpNothing), stores[i].(*ir.InstStore).Src
		mayRefuse := !fold.IsLiteral(expected) || strings.Contains(op[1], "itofp") // which folds only if it is exact
		if !fold.Equal(got, expected) && (got != nil || !mayRefuse) {
			t.Errorf("%s: got %v, expected %v", op[1], got, expected)
		}
	}
}

func TestOverflowFlag(t *testing.T) {
	for call, expected := range map[string]bool{
		"sadd.with.overflow.i8(i8 127, i8 1)": true, "uadd.with.overflow.i8(i8 127, i8 1)": false,
		"ssub.with.overflow.i8(i8 0, i8 1)": false, "usub.with.overflow.i8(i8 0, i8 1)": true,
		"smul.with.overflow.i8(i8 -1, i8 -128)": true, "umul.with.overflow.i8(i8 15, i8 17)": false,
	} {
		m, insts := parse(t, "define i1 @f() { %p = call { i8, i1 } @llvm."+call+" %o = extractvalue { i8, i1 } %p, 1 ret i1 %o }")
		pair := fold.Inst(m, insts[0], fold.LookUpNothing)
		if got := fold.Inst(m, insts[1], func(value.Value) value.Value { return pair }); !fold.Equal(got, fold.Bool(expected)) {
			t.Errorf("%s: got %v", call, got)
		}
	}
}

func parse(t *testing.T, text string) (*llfile.Module, []ir.Instruction) {
	t.Helper()
	m, err := llfile.Read("in.ll", []byte(text), llfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	body, err := m.Func("f").Body()
	if err != nil {
		t.Fatal(err)
	}
	return m, body.Blocks[0].Insts
}
