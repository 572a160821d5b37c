; A forced width overrides the cost model, and never what is legal.
; RUN: llopt -passes=vectorize -remarks -vector-width=8 %s -o %t 2>&1 | FileCheck %s --check-prefix=WIDE
; RUN: llopt -passes=vectorize -remarks -vector-width=2 %s -o %t 2>&1 | FileCheck %s --check-prefix=NARROW

target triple = "x86_64-unknown-linux-gnu"

; WIDE: {{^}}four_apart, {{.*}}what was written 4 iterations before, which is less than the VF
; NARROW: {{^}}four_apart, {{.*}}vectorized loop (
define void @four_apart(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %ahead = getelementptr inbounds i32, ptr %pa, i64 4
  store i32 %x, ptr %ahead, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; WIDE: {{^}}find, {{.*}}vectorized loop (early exit)
; NARROW: {{^}}find, {{.*}}the target cannot load speculatively at this VF
define i64 @find(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %found = icmp eq i32 %x, 0
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %i
}
