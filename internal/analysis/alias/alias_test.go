package alias_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llir/llvm/ir"

	"llopt/internal/analysis/alias"
	"llopt/internal/llfile"
)

const module = `
@g = global [4 x i32] zeroinitializer
@h = global [4 x i32] zeroinitializer
@constant = constant [4 x i32] zeroinitializer
@weak = extern_weak global [4 x i32]
@alias_of_g = alias [4 x i32], ptr @g
declare ptr @opaque(ptr)

define void @f(ptr %%p, ptr %%q, ptr noalias %%only, ptr noalias %%other, ptr dereferenceable(24) %%sized, ptr dereferenceable_or_null(24) %%nullable, i1 %%c, i64 %%i) {
entry:
  %%local = alloca [4 x i32]
  %%second = alloca [4 x i32]
  %%returned = call ptr @opaque(ptr %%only)
  %%escaped = call ptr @opaque(ptr %%local)
  %%in_only = getelementptr i32, ptr %%only, i64 %%i
  %%only_or_other = select i1 %%c, ptr %%only, ptr %%other
  %%constant_or_p = select i1 %%c, ptr @constant, ptr %%p
  %%number = ptrtoint ptr %%only to i64
  %%from_number = inttoptr i64 %%number to ptr
  %s
  br label %%loop
loop:
  %%walks_only = phi ptr [ %%only, %%entry ], [ %%next, %%loop ]
  %%only_then_p = phi ptr [ %%only, %%entry ], [ %%p, %%loop ]
  %%next = getelementptr i32, ptr %%walks_only, i64 1
  store i32 0, ptr %s
  %%v = load i32, ptr %s
  br label %%loop
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = distinct !{!7}
!8 = distinct !{!8, !7}
!9 = !{!8}
`

// accesses returns the alias analysis of the module, and its store and its load.
func accesses(t *testing.T, extra, stored, loaded string) (analysis *alias.Analysis, store *ir.InstStore, load *ir.InstLoad) {
	t.Helper()
	m, err := llfile.Read("test.ll", fmt.Appendf(nil, module, extra, stored, loaded), llfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	body, err := m.Func("f").Body()
	if err != nil {
		t.Fatal(err)
	}
	insts := body.Blocks[1].Insts
	return alias.New(m.Func("f")), insts[len(insts)-2].(*ir.InstStore), insts[len(insts)-1].(*ir.InstLoad)
}

func TestDisjoint(t *testing.T) {
	const inG = "getelementptr (i8, ptr @g, i64 4)"
	for _, c := range []struct {
		name, stored, loaded string
		expected             bool
	}{
		{"two arguments", "%p", "%q", false},
		{"an argument and a global", "%p", "@g", false},
		{"noalias and an argument", "%only", "%p", true},
		{"noalias and noalias", "%only", "%other", true},
		{"noalias and a global", "%only", "@g", true},
		{"noalias and itself", "%only", "%in_only", false},
		{"noalias and what a call made of it", "%only", "%returned", false},
		{"noalias and itself as an integer", "%only", "%from_number", false},
		{"two globals", "@g", "@h", true},
		{"a global and a part of it", "@g", inG, false},
		{"a global and a part of another", "@h", inG, true},
		{"a global and its alias", "@g", "@alias_of_g", false},
		{"two locals", "%local", "%second", true},
		{"a local and an argument", "%local", "%p", true},
		{"a local that escaped", "%local", "%escaped", false},
		{"a constant", "%p", "@constant", true},
		{"perhaps a constant", "%q", "%constant_or_p", false},
		{"a select of two others", "%only_or_other", "%p", true},
		{"a select and its second arm", "%only_or_other", "%other", false},
		{"a walking pointer and another", "%next", "%p", true},
		{"a walking pointer and its start", "%next", "%only", false},
		{"a phi that changes object", "%only_then_p", "%q", false},
		{"int and float", "%p, !tbaa !5", "%q, !tbaa !6", true},
		{"int and int", "%p, !tbaa !5", "%q, !tbaa !5", false},
		{"int and char", "%p, !tbaa !5", "%q, !tbaa !4", false},
		{"int and no type", "%p, !tbaa !5", "%q", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			analysis, store, load := accesses(t, "", c.stored, c.loaded)
			if got, swapped := analysis.AreDisjoint(store, load, true), analysis.AreDisjoint(load, store, true); got != c.expected || swapped != c.expected {
				t.Errorf("Disjoint is %t, and %t the other way round; expected %t", got, swapped, c.expected)
			}
		})
	}
}

func TestScopesCountOnlyOnRequest(t *testing.T) {
	analysis, store, load := accesses(t, "", "%p, !alias.scope !9", "%q, !noalias !9")
	for _, useScopes := range []bool{false, true} {
		if got := analysis.AreDisjoint(store, load, useScopes); got != useScopes {
			t.Errorf("with useScopes %t, Disjoint is %t", useScopes, got)
		}
	}
}

func TestAPointerTooDeepToTraceMayOverlap(t *testing.T) {
	var chain strings.Builder
	chain.WriteString("%d0 = getelementptr i8, ptr %only, i64 1\n")
	for i := range 1000 {
		fmt.Fprintf(&chain, "%%d%d = getelementptr i8, ptr %%d%d, i64 1\n", i+1, i)
	}
	if analysis, store, load := accesses(t, chain.String(), "%only", "%d1000"); analysis.AreDisjoint(store, load, true) {
		t.Error("a pointer is disjoint from its own base")
	}
}

func TestReadable(t *testing.T) {
	for pointer, expected := range map[string]int64{"%sized": 24, "%nullable": 0, "%p": 0, "%returned": 0, "@g": 16, "@weak": 0} {
		analysis, _, load := accesses(t, "", "%p", pointer)
		if got := analysis.GetDereferenceableBytes(load.Src); got != expected {
			t.Errorf("Readable(%s) = %d, expected %d", pointer, got, expected)
		}
	}
}

func TestAJoinedAccessOverlapsWhatEitherDoes(t *testing.T) {
	analysis, store, load := accesses(t, "", "%p, !tbaa !5", "%q, !tbaa !6")
	if !analysis.AreDisjoint(store, load, true) {
		t.Fatal("an int and a float overlap")
	}
	analysis.Merge(load, &ir.InstLoad{ElemType: load.ElemType, Src: load.Src})
	if analysis.AreDisjoint(store, load, true) || analysis.AreDisjoint(load, store, true) {
		t.Error("the load's type still counts, though it stands for one that has none")
	}
}
