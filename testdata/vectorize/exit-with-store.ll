; With no counted exit, a last vector that overlaps the one before would store far past the array.
; Nor may it take over from a step that found the exit.
; RUN: llopt -remarks %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; RUN: llopt -remarks -vector-width=16 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized loop (early exit)

define i64 @f(ptr %a, ptr %b, i64 %n) {
entry:
  %shift = urem i64 %n, 12
  %amount = trunc i64 %shift to i32
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 9, ptr %pa, align 1
  %next = add nuw nsw i64 %i, 1
  %low = trunc i64 %next to i32
  %high = lshr i32 %low, %amount
  %more = icmp eq i32 %high, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i64 %next
}
