; What the user asked for, in a pragma or an attribute, is respected.
; RUN: llopt -passes=vectorize -remarks %s -o %t 2>&1 | FileCheck %s
; RUN: llopt -passes=vectorize -remarks -vector-width=8 %s -o %t 2>&1 | FileCheck %s --check-prefix=FORCED

target triple = "x86_64-unknown-linux-gnu"

; clang writes vectorize(disable) as a width of 1.
; FORCED: {{^}}width_one, {{.*}}a pragma disables it
; CHECK: {{^}}width_one, {{.*}}not vectorized: a pragma disables it
define void @width_one(ptr %a, i64 %n) {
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
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

; CHECK: {{^}}disabled, {{.*}}not vectorized: a pragma disables it
define void @disabled(ptr %a, i64 %n) {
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
  br i1 %done, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}

; CHECK: {{^}}width_two, {{.*}}: VF 2{{[,; ]}}
; FORCED: {{^}}width_two, {{.*}}: VF 2{{[,; ]}}
define void @width_two(ptr %a, i64 %n) {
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
  br i1 %done, label %exit, label %loop, !llvm.loop !2
exit:
  ret void
}

; CHECK: {{^}}width_three, {{.*}}not vectorized: a pragma asks for the width 3
define void @width_three(ptr %a, i64 %n) {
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
  br i1 %done, label %exit, label %loop, !llvm.loop !3
exit:
  ret void
}

; CHECK: {{^}}small, {{.*}}not vectorized: the function is optimized for size
define void @small(ptr %a, i64 %n) optsize {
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

; CHECK: {{^}}smallest, {{.*}}not vectorized: the function is optimized for size
define void @smallest(ptr %a, i64 %n) minsize {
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

; CHECK: {{^}}small_but_asked, {{.*}}vectorized loop (
define void @small_but_asked(ptr %a, i64 %n) optsize {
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
  br i1 %done, label %exit, label %loop, !llvm.loop !4
exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.vectorize.width", i32 1}}
!1 = distinct !{!1, !{!"llvm.loop.vectorize.enable", i1 false}}
!2 = distinct !{!2, !{!"llvm.loop.vectorize.width", i32 2}}
!3 = distinct !{!3, !{!"llvm.loop.vectorize.width", i32 3}}
!4 = distinct !{!4, !{!"llvm.loop.vectorize.enable", i1 true}}
