; With no opt-in, the loads and the arithmetic are widened, and the additions keep their order.
; RUN: llopt -passes=vectorize -vector-width=4 -mtriple=x86_64-linux-gnu %s | grep -v '^;' | FileCheck %s --check-prefixes=CHECK,UNFUSED --implicit-check-not=' reassoc '
; RUN: llopt -passes=vectorize -vector-width=4 -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 %s | grep -v '^;' | FileCheck %s --check-prefixes=CHECK,FUSED --implicit-check-not=' reassoc '
; RUN: llopt -passes=vectorize -vector-width=4 -mtriple=aarch64-linux-gnu %s | grep -v '^;' | FileCheck %s --check-prefixes=CHECK,FUSED --implicit-check-not=' reassoc '

; CHECK-LABEL: @sum(
; CHECK-NOT: fadd <
; CHECK: call float @llvm.vector.reduce.fadd.v4f32(float %
; CHECK-NOT: fadd <
define float @sum(ptr %a, i64 %n) {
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

; CHECK-LABEL: @squares(
; CHECK: [[SQUARES:%.*]] = fmul <4 x float>
; CHECK: call float @llvm.vector.reduce.fadd.v4f32(float %{{.*}}, <4 x float> [[SQUARES]])
define float @squares(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %square = fmul float %x, %x
  %sum = fadd float %s, %square
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}

; Where the target fuses, a separate multiplication would round once more.
; CHECK-LABEL: @multiply_add(
; UNFUSED: fmul <4 x float>
; UNFUSED: call float @llvm.vector.reduce.fadd.v4f32(float %
; FUSED-NOT: fmul {{<|float}}
; FUSED-COUNT-4: call float @llvm.fmuladd.f32(
; FUSED-NOT: fmul {{<|float}}
define float @multiply_add(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %sum = call float @llvm.fmuladd.f32(float %x, float %x, float %s)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}

; llvm.fma is fused on every target.
; CHECK-LABEL: @always_fused(
; CHECK-NOT: {{fmul <|vector.reduce}}
; CHECK: ret float
define float @always_fused(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %sum = call float @llvm.fma.f32(float %x, float %x, float %s)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}

declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)
