package verify_test

import (
	"strings"
	"testing"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/analysis/verify"
	"llopt/internal/llfile"
)

const valid = `
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  %wide = zext i32 %n to i64
  br i1 %c, label %then, label %join
then:
  %sum = add i32 %n, 1
  store i32 %sum, ptr %p
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %sum, %then ]
  ret i32 %r
}`

// Each fault is one that a pass could make.
func TestFindsEachFault(t *testing.T) {
	type parts struct {
		f                 *llfile.Func
		entry, then, join *ir.Block
		sum               *ir.InstAdd
		phi               *ir.InstPhi
	}
	for cause, damage := range map[string]func(parts){
		"":                          func(parts) {},
		"no terminator":             func(p parts) { p.then.Term = nil },
		"instruction appears twice": func(p parts) { p.then.Insts = append(p.then.Insts, p.sum) },
		"undefined block":           func(p parts) { p.then.Term = ir.NewBr(ir.NewBlock("lost")) },
		"branch to the entry":       func(p parts) { p.then.Term = ir.NewBr(p.entry) },
		"undefined value %sum":      func(p parts) { p.then.Insts = p.then.Insts[1:] },
		"no entry for the edge":     func(p parts) { p.phi.Incs = p.phi.Incs[:1] },
		"without an edge":           func(p parts) { p.entry.Term = ir.NewBr(p.then) },
		"phi follows":               func(p parts) { p.join.Insts, p.entry.Insts = []ir.Instruction{p.entry.Insts[0], p.phi}, nil },
		"%sum is used where":        func(p parts) { p.join.Term = ir.NewRet(p.sum) },
		"does not dominate":         func(p parts) { p.sum.X = p.sum },
		"type i64, but i32":         func(p parts) { p.sum.Y = constant.NewInt(types.I64, 1) },
		"zext cannot turn":          func(p parts) { p.entry.Insts[0].(*ir.InstZExt).To = types.I8 },
		"a pointer type is needed":  func(p parts) { p.then.Insts[1].(*ir.InstStore).Dst = p.sum },
		"ret void":                  func(p parts) { p.join.Term = ir.NewRet(nil) },
		"3 branch weights":          func(p parts) { p.f.SetWeights(p.entry.Term, []uint32{1, 2, 3}) },
	} {
		m, err := llfile.Read("in.ll", []byte(valid), llfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		f := m.Func("f")
		body, err := f.Body()
		if err != nil {
			t.Fatal(err)
		}
		b := body.Blocks
		damage(parts{f, b[0], b[1], b[2], b[1].Insts[0].(*ir.InstAdd), b[2].Insts[0].(*ir.InstPhi)})
		if err := verify.Func(f, body); (err == nil) != (cause == "") || err != nil && !strings.Contains(err.Error(), cause) {
			t.Errorf("expected %q, got %v", cause, err)
		}
	}
}
