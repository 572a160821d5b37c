; With no opt-in a sum keeps its order, and llopt says how to change that: once, in one line.
; RUN: llopt %s -o %t 2>&1 | FileCheck %s --check-prefix=HINT --implicit-check-not={{.}} --match-full-lines
; HINT: {{.*}}note: float arithmetic in this loop keeps its order{{.*}}annotate("vectorization"){{.*}}-reassociate{{.*}}
;
; RUN: llopt -reassociate -remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not=note:
; ALL-COUNT-2: (reassociated sum)
;
; The pattern may match the name in the IR or in the source.
; RUN: llopt -reassociate-in='^_ZN3dsp' -remarks %s -o %t 2>&1 | FileCheck %s
; RUN: llopt -reassociate-in='^dsp::total' -remarks %s -o %t 2>&1 | FileCheck %s
; CHECK: {{^}}plain, {{.*}}(ordered reduction)
; CHECK: total{{.*}}(reassociated sum)

target triple = "x86_64-unknown-linux-gnu"

define float @plain(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %sum = fadd float %s, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}

define float @_ZN3dsp5totalEPfl(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %sum = fadd float %s, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}
