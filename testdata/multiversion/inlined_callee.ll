; A version keeps the call of a function with fused arithmetic, so the AVX2 baseline, which inlines it, gets no version.
; RUN: llopt -remarks %s -o %t.ll 2>&1 | FileCheck %s --implicit-check-not="has versions"
; RUN: llvm-as %t.ll -o /dev/null
; CHECK: inlined `blend`

target triple = "x86_64-unknown-linux-gnu"

define internal float @blend(float %x, float %y) #0 {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float 0.5)
  ret float %r
}

define void @mix(ptr noalias %out, ptr noalias %in, ptr noalias %kept, ptr noalias %bytes, i64 %n) #0 {
entry:
  br label %floats
floats:
  %i = phi i64 [ 0, %entry ], [ %i.next, %floats ]
  %from = getelementptr inbounds float, ptr %in, i64 %i
  %x = load float, ptr %from
  %y = call float @blend(float %x, float %x)
  %to = getelementptr inbounds float, ptr %out, i64 %i
  store float %y, ptr %to
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, %n
  br i1 %i.done, label %between, label %floats
between:
  br label %test
test:
  %j = phi i64 [ 0, %between ], [ %j.next, %latch ]
  %source = getelementptr inbounds i8, ptr %bytes, i64 %j
  %byte = load i8, ptr %source
  %is.large = icmp ugt i8 %byte, 7
  br i1 %is.large, label %keep, label %latch
keep:
  %destination = getelementptr inbounds i8, ptr %kept, i64 %j
  store i8 %byte, ptr %destination
  br label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, %n
  br i1 %j.done, label %exit, label %test
exit:
  ret void
}

declare float @llvm.fmuladd.f32(float, float, float)

attributes #0 = { nounwind "target-cpu"="x86-64-v3" }
