; A switch on 128 bits must not be read as one on 64.
; RUN: llopt -remarks -vector-width=4 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/../driver.c %s -o %t.old && clang -w %S/../driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: not vectorized: {{.*}}i128

define i64 @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %key = zext i64 %n to i128
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %s = phi i16 [ 0, %entry ], [ %t, %latch ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %wide = load i32, ptr %pa, align 4
  %x = trunc i32 %wide to i16
  %t = add i16 %s, %x
  %y = zext i16 %t to i32
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  switch i128 %key, label %latch [ i128 18446744073709551716, label %write ]
write:
  store i32 %y, ptr %pb, align 4
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 0
}
