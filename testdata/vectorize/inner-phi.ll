; The inner loop's phi is a function of itself alone. Only its first value ties it to the outer loop.
; RUN: llopt -remarks -vector-width=8 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized loop (outer loop)

define i64 @f(ptr %a, ptr noalias %b, i64 %n) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pa = getelementptr inbounds i16, ptr %a, i64 %i
  %x = load i16, ptr %pa, align 2
  br label %inner
inner:
  %round = phi i32 [ 0, %outer ], [ %rounds, %inner ]
  %bits = phi i16 [ %x, %outer ], [ %fewer, %inner ]
  %below = add i16 %bits, -1
  %fewer = and i16 %bits, %below
  %rounds = add nuw nsw i32 %round, 1
  %early = icmp ult i32 %round, 6
  %some = icmp ne i16 %fewer, 0
  %again = and i1 %early, %some
  br i1 %again, label %inner, label %latch
latch:
  %pb = getelementptr inbounds i16, ptr %b, i64 %i
  store i16 %fewer, ptr %pb, align 2
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %outer
exit:
  ret i64 0
}
