package llfile_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"llopt/internal/analysis/verify"
	"llopt/internal/llfile"
)

// check reads all of src, and returns the first error.
func check(src string) (*llfile.Module, error) {
	m, err := llfile.Read("in.ll", []byte(src), llfile.Options{})
	if err != nil {
		return nil, err
	}
	if err := m.Check(); err != nil {
		return nil, err
	}
	for _, f := range m.Funcs() {
		if _, err := f.Body(); err != nil {
			return nil, err
		}
		if err := f.CheckWords(); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func TestUntidyInput(t *testing.T) {
	clean := regexp.MustCompile(`(?m)^;.*\n`).ReplaceAllString(sample(t, "syntax.ll"), "")
	expected := canonical(t, 22, clean)
	// outsideStrings edits the text between string literals.
	outsideStrings := func(old, with string) string {
		parts := strings.Split(clean, `"`)
		for i := 0; i < len(parts); i += 2 {
			parts[i] = strings.ReplaceAll(parts[i], old, with)
		}
		return strings.Join(parts, `"`)
	}
	for name, src := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "; comment\r"),
		"byte-order mark": "\uFEFF" + clean,
		"tabs":            outsideStrings(" ", "\t"),
		"no last newline": clean + "; the end",
		"one line":        strings.ReplaceAll(clean, "\n", " "),
		"a word per line": outsideStrings(" ", "\n"),
		"no spaces":       outsideStrings(", ", ","),
		"comments":        outsideStrings(", ", ", ; } \" é\n /* { ; */ "),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, err := check(src)
			if err != nil {
				t.Fatal(err)
			}
			if written(t, m) != strings.TrimPrefix(src, "\uFEFF") {
				t.Error("untouched text changed")
			}
			if diff := cmp.Diff(expected, canonical(t, 22, reprint(t, m))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOddNamesAndEmptyModules(t *testing.T) {
	m := read(t, `define i8 @"größe"(i8 %"ä") { "$é": %"\C3\B6" = add i8 %"\C3\A4", 1 ret i8 %"ö" }`)
	if m.Func("größe") == nil {
		t.Error("the function is not found by its name")
	}
	through(t, reprint(t, m), "llvm-as-22")
	for _, src := range []string{"", "\n", "; only a comment"} {
		if got := written(t, read(t, src)); got != src {
			t.Errorf("%q became %q", src, got)
		}
	}
}

func inBody(lines ...string) string {
	return "define i32 @f(i64 %p, ptr %q) {\n" + strings.Join(lines, "\n") + "\nret i32 0\n}\n"
}

func TestBadInput(t *testing.T) {
	for _, test := range []struct{ src, expected string }{
		{"hello world", `1: error: expected LLVM IR, found "hello"; if this is source code, compile it`},
		{"#include <stdio.h>\nint main() {}", "1: error: expected LLVM IR"},
		{"#define N 4\nfloat a[N];", "1: error: expected LLVM IR"},
		{"/* sum */\nfloat f(float x) { return x; }", "2: error: expected LLVM IR"},
		{"pub fn f(x: f32) -> f32 { x }", "1: error: expected LLVM IR"},
		{"BC\xC0\xDE\x35\x14\x00\x00", " error: this is LLVM bitcode; turn it into text with llvm-dis"},
		{"\x7FELF\x02\x01\x00", " error: the file holds NUL bytes"},
		{"\xFF\xFE;\x00", " error: the file is UTF-16"},
		{"\ndefine void @f() {\n  ret", "2: error: this '{' is never closed; is the file cut off?"},
		{"@s = constant [2 x i8] c\"a", "1: error: this string is never closed"},
		{"define void @f()", "1: error: @f has no body"},
		{"@g = global i32", "1: error: expected an initializer"},
		{"declare void @f() !", "1: error: expected an attribute"},
		{"define void @f() { ret void }\nret void", `2: error: expected a function or a global, found "ret"`},
		{"declare void @f()\ndeclare void @f()", "2: error: @f is defined twice"},
		{"!0 = !{}\n!0 = !{}", "2: error: !0 is defined twice"},
		{"!a = !{!0, !1}\n!0 = !{}", "1: error: use of undefined metadata !1"},
		{"%T = type { %U }", "1: error: use of undefined type %U"},
		{"%T = type { [2 x %T] }", "1: error: type %T contains itself"},
		{inBody("%größe = add i32 1, 1"), "2: error: unexpected character U+00F6 'ö'; outside quotes"},
		{"@g =\u00A0global i8 0", "1: error: unexpected character U+00A0"},
		{inBody("call void @g()"), "2: error: use of undefined value @g"},
		{inBody("%a = add i32 %b, 1"), "2: error: use of undefined value %b"},
		{inBody("br label %nowhere", "next:"), "2: error: use of undefined value %nowhere"},
		{inBody("%a = add i32 %p, 1"), "2: error: type mismatch: %p has type i64, but is used as i32"},
		{inBody("%a = add i32 1.0, 1"), "2: error: type mismatch: 1.0 is not a value of type i32"},
		{inBody("%a = fadd float 0x3FB999999999999A, 1.0"), "2: error: type mismatch: 0x3FB999999999999A is not a value of type float"},
		{inBody("%a = add <2 x i8> <i8 1>, undef"), "2: error: type mismatch: 1 elements do not make a <2 x i8>"},
		{inBody("%a = icmp eq float 1.0, 2.0"), "2: error: type mismatch: icmp cannot compare this type"},
		{inBody("%a = getelementptr i32, ptr %q, i64 0, i32 1"), "2: error: type mismatch: getelementptr has an index that the type lacks"},
		{inBody("%a = zext i64 %p to i32"), "2: error: type mismatch: zext cannot convert"},
		{inBody("store i32 1, i64 %p"), "2: error: type mismatch: store needs a pointer"},
		{inBody("ret i64 %p", "next:"), "2: error: type mismatch: ret needs the function's result type"},
		{inBody("%a = add nws i64 %p, 1"), "2: error: unknown instruction or keyword: add nws"},
		{inBody("%a = ad i64 %p, 1"), "2: error: unknown instruction or keyword: ad i64"},
		{inBody("%a = icmp i64 %p, 1"), "2: error: malformed instruction: icmp i64 %p, 1"},
		{inBody("%a = load i32 ptr %q"), "2: error: malformed instruction"},
		{inBody("%a = phi i32"), "3: error: expected '['"},
		{inBody("%a = store i32 1, ptr %q"), "2: error: %a names an instruction that has no result"},
		{inBody("%p = add i32 1, 1"), "2: error: %p is defined twice"},
		{inBody("%2 = add i32 1, 1", "%1 = add i32 1, 1"), "3: error: %1 is defined twice or out of order"},
		{inBody("%a = add i32 1, 1", "next:"), "2: error: the block ends here without a terminator"},
		{"define void @f() {}", "1: error: a function's body needs at least one block"},
	} {
		if _, err := check(test.src); err == nil || !strings.HasPrefix(err.Error(), "in.ll:"+test.expected) || errors.Is(err, llfile.ErrUnsupported) {
			t.Errorf("%q\n gives %v\n expected in.ll:%s", test.src, err, test.expected)
		}
	}
}

func TestFuncletsAreUnsupportedButNoError(t *testing.T) {
	if _, err := check(inBody("%pad = cleanuppad within none []")); !errors.Is(err, llfile.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestSyntaxOfLaterVersionsIsUnsupportedButNoError(t *testing.T) {
	for _, line := range []string{"%a = fadd float +huge, 1.0", "%a = load q8, ptr %q\nstore q8 %a, ptr %q", "jump label %next\nnext:"} {
		if _, err := readAs(t, llfile.NewestVersion+1, inBody(line)).Func("f").Body(); !errors.Is(err, llfile.ErrUnsupported) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

// TestEveryCutIsNoticed relies on no function being parsed, as when none is a candidate.
func TestEveryCutIsNoticed(t *testing.T) {
	src := through(t, sample(t, "features.c"), "clang-22", "-O1", "-S", "-emit-llvm", "-xc", "-", "-o-")
	first := strings.Index(src, "\ndefine ") + len("\ndefine")
	for end := first; end < len(src)-1; end += 7 {
		if _, err := llfile.Read("in.ll", []byte(src[:end]), llfile.Options{}); err == nil {
			t.Fatalf("no error for a file that ends in %q", src[end-60:end])
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	const depth = 1_000_000
	var chain, aliases strings.Builder
	for i := range depth / 10 {
		fmt.Fprintf(&chain, "%%t%d = type { %%t%d }\n", i+1, i)
		fmt.Fprintf(&aliases, "%%t%d = type %%t%d\n", i, i+1)
	}
	for name, src := range map[string]string{
		"arrays":      "%T = type " + strings.Repeat("[1 x ", depth) + "i8" + strings.Repeat("]", depth),
		"pointers":    "@g = external global i8" + strings.Repeat("*", depth),
		"expressions": inBody("%a = add i64 1, " + strings.Repeat("add (i64 ", depth) + "1" + strings.Repeat(", i64 1)", depth)),
		"metadata":    "!0 = " + strings.Repeat("!{", depth) + strings.Repeat("}", depth),
		"named types": "%t0 = type {}\n" + chain.String(),
		"aliases":     aliases.String(),
	} {
		if _, err := check(src); err == nil || !strings.Contains(err.Error(), fmt.Sprint("more than ", llfile.MaxNesting, " deep")) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, err := check("%T = type " + strings.Repeat("[1 x ", llfile.MaxNesting-1) + "i8" + strings.Repeat("]", llfile.MaxNesting-1)); err != nil {
		t.Errorf("just below the limit: %v", err)
	}
}

// FuzzRead expects an error or else a module that can be queried and printed, and whose print is stable.
func FuzzRead(f *testing.F) {
	f.Add(loop)
	prelude, functions, _ := strings.Cut(sample(f, "syntax.ll"), "\ndefine ")
	f.Add(prelude + "\ndefine " + functions)
	for _, line := range []string{
		"%a = call fastcc noundef i32 %q(i64 signext %p) [ \"deopt\"(i8 1) ]", "%a = atomicrmw add ptr %q, i32 1 seq_cst, align 4",
		"%a = getelementptr { i8, [2 x i8] }, ptr getelementptr (i8, ptr @f, i64 1), i64 0, i32 1, i64 %p",
		"%a = shufflevector <2 x half> splat (half 1.0), <2 x half> undef, <1 x i32> <i32 3>", "%a = extractvalue { i8 } { i8 1 }, 0",
		"switch i64 %p, label %b [ i64 1, label %b ] b:", "#dbg_value(!DIArgList(i64 %p), !{}, !DIExpression(), !{})",
	} {
		f.Add(inBody(line))
	}
	f.Add("%S = type { %S* }\n@g = constant [1 x i8] c\"a\"\ndefine i8* @f(%S* %s) { %b = bitcast %S* %s to i8**\n%l = load i8*, i8** %b\nret i8* %l }")
	f.Fuzz(func(t *testing.T, src string) {
		m, err := check(src)
		if err != nil {
			if _, located := errors.AsType[*llfile.Error](err); !located {
				t.Fatal(err)
			}
			return
		}
		for _, f := range m.Funcs() {
			body, _ := f.Body()
			if query(f); verify.Func(f, body) != nil {
				return
			}
		}
		once := reprint(t, m)
		if twice := reprint(t, readAs(t, m.Version, once)); twice != once && !strings.Contains(src, "*") { // casts are named anew
			t.Errorf("printing is not stable:\n%s", cmp.Diff(once, twice))
		}
	})
}

// query asks all that involves reading more text.
func query(f *llfile.Func) {
	body, _ := f.Body()
	_, _, _ = f.HasLoop(), f.Annotations(), f.DefinitionLocation()
	for _, b := range body.Blocks {
		f.LoopLocation(b.Term)
		f.LoopProperty(b.Term, "mustprogress")
		f.Weights(b.Term)
		for _, inst := range b.Insts {
			f.Effects(inst)
			f.NoAlias(inst, b.Insts[0], true)
			for _, slot := range llfile.Operands(inst) {
				if g := f.Module.Global(*slot); g != nil {
					g.Bytes()
				}
			}
		}
	}
}
