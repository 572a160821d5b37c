; A sanitizer would report the loads that a search makes ahead of its exit.
; RUN: llopt -remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=PLAIN
; RUN: sed s,nounwind,sanitize_address, %s | llopt -remarks -vector-width=4 -o %t 2>&1 | FileCheck %s
; RUN: sed s,nounwind,sanitize_hwaddress, %s | llopt -remarks -o %t 2>&1 | FileCheck %s

; Those that follow values or threads get no vector code at all.
; RUN: sed s,nounwind,sanitize_memory, %s | llopt -remarks -o %t 2>&1 | grep -c 'sanitizer could report' | grep -x 2
; RUN: sed s,nounwind,sanitize_thread, %s | llopt -remarks -o %t 2>&1 | grep -c 'sanitizer could report' | grep -x 2
; RUN: llopt -speculative-loads=off -remarks %s -o %t 2>&1 | grep '^find, .*-speculative-loads=off rules that out' && not grep "^ .* asm" %t

target triple = "x86_64-unknown-linux-gnu"

; PLAIN: {{^}}find, {{.*}}vectorized loop (early exit)
; CHECK: {{^}}find, {{.*}}not vectorized: it has an early exit, and a sanitizer would report
define i64 @find(ptr %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %found = icmp ult i32 %x, 30000000
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %at = phi i64 [ %i, %loop ], [ -1, %latch ]
  ret i64 %at
}

; A counted loop reads nothing ahead.
; CHECK: {{^}}increment, {{.*}}vectorized loop (
define void @increment(ptr %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = add i32 %x, 1
  store i32 %y, ptr %pa, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

attributes #0 = { nounwind }
