package llfile_test

import (
	"testing"

	"llopt/internal/llfile"
)

const scanPrelude = `
%pair = type { i32, i32 }
@fixed = constant [2 x i32] [i32 1, i32 2]
@variable = global i32 1
declare i32 @external()
define i32 @four() { ret i32 4 }
define weak i32 @replaceable() { ret i32 4 }
define i32 @twice(i32) { %r = shl i32 %0, 1  ret i32 %r }
define i32 @sign(i1 %c) { br i1 %c, label %a, label %b  a: ret i32 1  b: ret i32 -1 }
`

// scanCases define %v, which a branch then tests.
var scanCases = map[string]bool{
	"%v = add i32 1, 2":                     true,
	"%v = add i32 %n, 2":                    false,
	"%v = and i32 %n, 0":                    true,
	"%v = and i32 %n, 7":                    false,
	"%v = load i32, ptr @variable, align 4": false,
	"%v = load i32, ptr getelementptr (i8, ptr @fixed, i64 4), align 4":                                             true,
	"%p = alloca %pair  %q = getelementptr %pair, ptr %p, i32 0, i32 1  store i32 3, ptr %q  %v = load i32, ptr %q": true,
	"%p = alloca i32  store i32 %n, ptr %p, align 4  %v = load i32, ptr %p, align 4":                                false,
	"%v = tail call range(i32 0, 5) i32 @four()":                                                                    true,
	"%v = call i32 @external()":            false,
	"%v = call i32 @replaceable()":         false,
	"%v = call i32 @twice(i32 noundef 3)":  true,
	"%v = call i32 @twice(i32 noundef %n)": false,
	"%v = call i32 @sign(i1 %c)":           false,
	"br i1 %c, label %a, label %b  a: br label %b  b: %v = phi i32 [ 1, %0 ], [ 1, %a ]": true,
	"br i1 %c, label %a, label %b  a: br label %b  b: %v = phi i32 [ 1, %0 ], [ 2, %a ]": false,
	"br label %b  a: br label %a  b: %v = add i32 %n, 2":                                 true,
	"br label %b  a: br label %d  b: br label %a  d: %v = add i32 %n, 2":                 false,
}

func scanForDeadCode(code string) (bool, error) {
	text := scanPrelude + "define void @f(i32 %n, i1 %c) {\n" + code +
		"\n%t = icmp eq i32 %v, 0  br i1 %t, label %end, label %end  end: ret void }"
	m, err := llfile.Read("in.ll", []byte(text), llfile.Options{})
	return err == nil && m.Func("f") != nil && new(llfile.DeadCodeScan).MayHaveDeadCode(m.Func("f")), err
}

func TestDeadCodeScanIsSelective(t *testing.T) {
	for code, expected := range scanCases {
		if got, err := scanForDeadCode(code); got != expected || err != nil {
			t.Errorf("%s: got %v, %v", code, got, err)
		}
	}
}

// The scan runs before anything has checked the text, so it must not panic on any.
func FuzzDeadCodeScan(f *testing.F) {
	for code := range scanCases {
		f.Add(code)
	}
	f.Add("%v = call i32")
	f.Fuzz(func(_ *testing.T, code string) { _, _ = scanForDeadCode(code) })
}
