; The high and low bits of %n add up to %m + 1, so the origins of these stores differ by a constant.
; RUN: llopt -verify-each -remarks -vector-width=8 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/../driver.c %s -o %t.old && clang -w %S/../driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized block
define i64 @f(ptr %a, ptr %b, i64 %m) {
  %n = add i64 %m, 1
  %high = and i64 %n, -8
  %low = and i64 %n, 7
  %row = getelementptr i8, ptr %a, i64 %high
  %p0 = getelementptr i8, ptr %row, i64 0
  %q0 = getelementptr i8, ptr %p0, i64 %low
  store i8 0, ptr %q0
  %p1 = getelementptr i8, ptr %row, i64 1
  %q1 = getelementptr i8, ptr %p1, i64 %low
  store i8 1, ptr %q1
  %p2 = getelementptr i8, ptr %row, i64 2
  %q2 = getelementptr i8, ptr %p2, i64 %low
  store i8 2, ptr %q2
  %p3 = getelementptr i8, ptr %row, i64 3
  %q3 = getelementptr i8, ptr %p3, i64 %low
  store i8 3, ptr %q3
  %p4 = getelementptr i8, ptr %row, i64 4
  %q4 = getelementptr i8, ptr %p4, i64 %low
  store i8 4, ptr %q4
  %p5 = getelementptr i8, ptr %row, i64 5
  %q5 = getelementptr i8, ptr %p5, i64 %low
  store i8 5, ptr %q5
  %p6 = getelementptr i8, ptr %row, i64 6
  %q6 = getelementptr i8, ptr %p6, i64 %low
  store i8 6, ptr %q6
  %p7 = getelementptr i8, ptr %row, i64 7
  %q7 = getelementptr i8, ptr %p7, i64 %low
  store i8 7, ptr %q7
  ret i64 0
}
