; optnone on some functions is a request. On all of them it only means -O0, and those that change lose it.
; RUN: llopt %s | grep -v '^;' | FileCheck %s --check-prefix=SOME
; RUN: sed '/^define.*@unmarked/s/ {/ noinline optnone {/' %s | llopt | opt -S | FileCheck %s --check-prefix=ALL --implicit-check-not=optnone

target triple = "x86_64-unknown-linux-gnu"

; SOME-LABEL: @marked(
; SOME-NOT: x i32>
; ALL-LABEL: @marked(
; ALL: store <4 x i32>
define void @marked(ptr %a, i64 %n) noinline optnone {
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

; SOME-LABEL: @unmarked(
; SOME: store <4 x i32>
; ALL-LABEL: @unmarked(
; ALL: store <4 x i32>
define void @unmarked(ptr %a, i64 %n) {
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
