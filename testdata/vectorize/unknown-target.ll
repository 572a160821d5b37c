; On an unknown architecture the loop stays, with a remark, and the other passes still work.
; RUN: llopt -remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: grep -v '^;' %t | FileCheck %s --implicit-check-not='x i32>'
; RUN: llopt -passes=vectorize,predicate -vector-width=4 %s | diff %s -
; REMARK: {{^}}increment, {{.*}}loop not vectorized: llopt knows no vector ISA for this target

target triple = "riscv64-unknown-linux-gnu"

define void @increment(ptr %a, i64 %n) {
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

; CHECK-LABEL: @dead(
; CHECK-NOT: ret i32 2
define i32 @dead() {
  br i1 true, label %taken, label %never
taken:
  ret i32 1
never:
  ret i32 2
}
