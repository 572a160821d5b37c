; Refusals of shapes that need hand-written IR. A refused loop leaves no trace in the output.
; RUN: llopt -passes=vectorize -remarks %s -o %t 2>&1 | FileCheck %s
; RUN: llopt -passes=vectorize %s | diff %s -

target triple = "x86_64-unknown-linux-gnu"

; CHECK: {{^}}irreducible, {{.*}}a cycle with more than one entry
define void @irreducible(ptr %a, i64 %n, i1 %c, i1 %d) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %right, label %latch
right:
  br i1 %d, label %latch, label %left
latch:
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

; CHECK: {{^}}computed_entry, {{.*}}it is entered by a jump that cannot be redirected
define void @computed_entry(ptr %a, i64 %n, ptr %to) {
entry:
  indirectbr ptr %to, [label %loop, label %exit]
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

; CHECK: {{^}}two_computed_latches, {{.*}}it is entered or repeated by a jump that cannot be redirected
define void @two_computed_latches(ptr %to) {
entry:
  br label %loop
loop:
  indirectbr ptr %to, [label %loop, label %latch]
latch:
  indirectbr ptr %to, [label %loop, label %exit]
exit:
  ret void
}

; CHECK: {{^}}throws, {{.*}}which may have effects
define void @throws(ptr %a, i64 %n) personality ptr @effect {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  invoke void @effect() to label %latch unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
latch:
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

; CHECK: {{^}}inner_never_ends, {{.*}}an inner loop never ends
define void @inner_never_ends(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %first = load i32, ptr %a, align 4
  br label %inner
inner:
  br i1 true, label %inner, label %latch
latch:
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

; CHECK: {{^}}counts, {{.*}}it only counts
define i64 @counts(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %next
}

; CHECK: {{^}}two_iterations, {{.*}}it runs at most 2 times
define void @two_iterations(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = add i32 %x, 1
  store i32 %y, ptr %pa, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK: {{^}}one_address, {{.*}}may read and write the same element of `out`
define void @one_address(ptr noalias %a, ptr noalias %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %is = icmp sgt i32 %x, 0
  br i1 %is, label %write, label %latch
write:
  %old = load i32, ptr %out, align 4
  %new = add i32 %old, %x
  store i32 %new, ptr %out, align 4
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK: {{^}}strict, {{.*}}it calls `experimental.constrained.fadd
define void @strict(ptr %a, i64 %n) strictfp {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %y = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  store float %y, ptr %pa, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK: {{^}}vectors, {{.*}}left as it is: it already works on vectors
define void @vectors(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds <4 x i32>, ptr %a, i64 %i
  %x = load <4 x i32>, ptr %pa, align 4
  %y = add <4 x i32> %x, %x
  store <4 x i32> %y, ptr %pa, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

declare void @effect()
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

!0 = distinct !{!0, !{!"llvm.loop.isvectorized", i32 1}}
