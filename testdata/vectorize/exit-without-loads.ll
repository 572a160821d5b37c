; A step that finds the exit must not hand over to the last vector, which would skip it.
; RUN: llopt -remarks %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized loop (early exit)

define i64 @f(ptr %a, ptr %b, i64 %n) {
entry:
  %count = trunc i64 %n to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %bits = and i32 %i, 37
  %found = icmp eq i32 %bits, 37
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %done = icmp sgt i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  %at = phi i32 [ %i, %loop ], [ -1, %latch ]
  %result = sext i32 %at to i64
  ret i64 %result
}
