; The sum must read the previous element before the same step replaces it.
; RUN: llopt -remarks %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; RUN: llopt -remarks -vector-width=16 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized loop ({{.*}}first-order recurrence

define i64 @f(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 7, %entry ], [ %x, %loop ]
  %count = phi i64 [ 0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %rises = icmp ugt i32 %x, %before
  %one = zext i1 %rises to i64
  %sum = add i64 %count, %one
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %sum
}
