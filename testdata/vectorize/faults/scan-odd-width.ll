; Lanes of 24 bits do not divide a register.
; RUN: llopt -remarks -vector-width=8 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/../driver.c %s -o %t.old && clang -w %S/../driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized loop (

define i64 @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i24 [ 0, %entry ], [ %t, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %wide = load i32, ptr %pa, align 4
  %x = trunc i32 %wide to i24
  %t = add i24 %s, %x
  %y = zext i24 %t to i32
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 0
}
