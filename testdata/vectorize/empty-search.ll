; A search tests a copy of its header before its checks, unless the header has a side effect.
; RUN: llopt -verify-each %s -o %t.ll && FileCheck %s < %t.ll
; RUN: clang -w %t.ll -o %t && %t

; CHECK-LABEL: define i8 @skip_blanks(
; CHECK: [[FIRST:%[0-9]+]] = load i8
; CHECK-NEXT: switch i8 [[FIRST]], label %{{scalar.ph|loop}} [
; CHECK: load {{.*}}<{{[0-9]+}} x i8>
define i8 @skip_blanks(ptr %text, ptr %position, i64 %length) {
entry:
  %start = load i64, ptr %position, align 8
  br label %loop
loop:
  %i = phi i64 [ %start, %entry ], [ %next, %latch ]
  %address = getelementptr inbounds i8, ptr %text, i64 %i
  %byte = load i8, ptr %address, align 1
  switch i8 %byte, label %exit [
    i8 32, label %latch
    i8 9, label %latch
  ]
latch:
  %next = add nuw i64 %i, 1
  store i64 %next, ptr %position, align 8
  %done = icmp eq i64 %next, %length
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %byte
}

; CHECK-LABEL: define void @count_blanks(
; CHECK-NOT: {{^ +switch}}
; CHECK: load {{.*}}<{{[0-9]+}} x i8>
define void @count_blanks(ptr noalias %text, ptr noalias %count, i64 %length) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %old = load i64, ptr %count, align 8
  %new = add i64 %old, 1
  store i64 %new, ptr %count, align 8
  %address = getelementptr inbounds i8, ptr %text, i64 %i
  %byte = load i8, ptr %address, align 1
  switch i8 %byte, label %exit [
    i8 32, label %latch
    i8 9, label %latch
  ]
latch:
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %length
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

@blanks = global [400 x i8] zeroinitializer

declare ptr @memset(ptr, i32, i64)

; 300 blanks precede a 0. Each start from 0 to 300 must reach it.
define i32 @main() noinline optnone {
entry:
  %position = alloca i64
  %filled = call ptr @memset(ptr @blanks, i32 32, i64 300)
  br label %loop
loop:
  %start = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i64 %start, ptr %position
  %byte = call i8 @skip_blanks(ptr @blanks, ptr %position, i64 400)
  %rest = getelementptr i8, ptr @blanks, i64 %start
  call void @count_blanks(ptr %rest, ptr %position, i64 400)
  %end = load i64, ptr %position
  %expected = sub i64 601, %start
  %matches = icmp eq i64 %end, %expected
  br i1 %matches, label %latch, label %failure
latch:
  %next = add i64 %start, 1
  %done = icmp eq i64 %start, 300
  br i1 %done, label %success, label %loop
success:
  %status = zext i8 %byte to i32
  ret i32 %status
failure:
  ret i32 1
}
