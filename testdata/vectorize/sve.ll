; On SVE a loop is scalable, and a mask takes the place of the scalar remainder.
; RUN: llopt %s -o %t && grep -v '^;' %t | FileCheck %s --implicit-check-not='load {{i32|float}}' --implicit-check-not='<{{[0-9]+}} x'
; RUN: llc < %t | FileCheck %s --check-prefix=ASM

target triple = "aarch64-unknown-linux-gnu"

; CHECK-LABEL: @increment(
; CHECK: @llvm.get.active.lane.mask.nxv4i1.
; CHECK: @llvm.masked.load.nxv4i32.
; CHECK: @llvm.masked.store.nxv4i32.
; ASM-LABEL: {{^}}increment:
; ASM: whilelo
; ASM: st1w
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

; CHECK-LABEL: @in_order(
; CHECK: call float @llvm.vector.reduce.fadd.nxv4f32(float %
; ASM-LABEL: {{^}}in_order:
; ASM-DAG: whilelo
; ASM-DAG: fadda
define float @in_order(ptr %a, i64 %n) #0 {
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

; CHECK-LABEL: @reordered(
; CHECK: fadd reassoc <vscale x 4 x float>
; ASM-LABEL: {{^}}reordered:
; ASM-NOT: fadda
; ASM: whilelo
; ASM-NOT: fadda
define float @reordered(ptr %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %sum = fadd reassoc float %s, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}

attributes #0 = { vscale_range(1,16) "target-features"="+neon,+sve" }
