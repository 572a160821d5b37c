; The search for later uses of a value must end, though one is in a block with no dominator.
; RUN: llopt -passes=vectorize -remarks -vector-width=4 %s -o %t 2>&1 | FileCheck %s
; CHECK: vectorized loop (

define i64 @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i16 [ 0, %entry ], [ %t, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %wide = load i32, ptr %pa, align 4
  %x = trunc i32 %wide to i16
  %t = add i16 %s, %x
  %y = zext i16 %t to i32
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 0
dead:
  %late = zext i32 %wide to i64
  ret i64 %late
}
