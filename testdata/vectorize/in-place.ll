; The check for overlap lets a call in place take the vector path. To show it, sed spoils the old loop.
; RUN: llopt -remarks %s -o %t.out 2>&1 | FileCheck %s
; RUN: grep -c '^  %%y = add i32 %%x, 1' %t.out && sed 's/^  %%y = add i32 %%x, 1/&000/' %t.out > %t.ll
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: vectorized loop {{.*}} run-time check for overlap

define void @increment(ptr %out, ptr %in, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %in, i64 %i
  %x = load i32, ptr %from, align 4
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %y, ptr %to, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i64 @f(ptr %a, ptr %b, i64 %n) {
  %enough = add i64 %n, 64
  call void @increment(ptr %a, ptr %a, i64 %enough)
  ret i64 0
}
