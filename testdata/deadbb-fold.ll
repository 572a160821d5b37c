; What deadbb proves dead.
; RUN: llopt -passes=deadbb -verify-each %s | opt -S | FileCheck %s --implicit-check-not='call void @dead'
; RUN: llopt -passes=deadbb -remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
; REMARK: removed a branch: its condition is constant
; REMARK: removed 1 of 4 blocks as unreachable
; REMARK: removed a select: its condition is constant
; REMARK: removed a loop that has no effect

@table = constant [3 x i16] [i16 1, i16 2, i16 3]

declare void @dead()
declare void @live(i32)
declare void @escape(ptr)
declare i32 @__gxx_personality_v0(...)
declare { i32, i1 } @llvm.umul.with.overflow.i32(i32, i32)

; CHECK-LABEL: @literal(
; CHECK-NEXT: entry:
; CHECK-NEXT: call void @live(i32 1)
; CHECK-NEXT: ret i32 %x
define i32 @literal(i32 %x) {
entry:
  %only.for.dead = mul i32 %x, %x
  br i1 true, label %a, label %b
a:
  call void @live(i32 1)
  br label %join
b:
  call void @dead()
  br label %join
join:
  %r = phi i32 [ %x, %a ], [ %only.for.dead, %b ]
  ret i32 %r
}

; CHECK-LABEL: @switch_with_shared_targets(
; CHECK-NOT: switch
; CHECK: phi i32 [ 0, %entry ], [ 1, %test ]{{$}}
define i32 @switch_with_shared_targets(i1 %c) {
entry:
  br i1 %c, label %test, label %join, !prof !0
test:
  %k = sub i8 0, 1
  call void @live(i32 1)
  switch i8 %k, label %other [ i8 3, label %join
                               i8 255, label %join ], !prof !1
other:
  call void @dead()
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1, %test ], [ 1, %test ], [ 2, %other ]
  ret i32 %r
}

; CHECK-LABEL: @select(
; CHECK-NEXT: ret i32 %y
define i32 @select(i32 %x, i32 %y) {
  %c = icmp ult i128 18446744073709551616, 5
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

; The flag could only be set by the code that it guards.
; CHECK-LABEL: @optimistic(
; CHECK-NOT: %flag
; CHECK: br i1 %more, {{.*}} !llvm.loop
define void @optimistic(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %flag = phi i1 [ false, %entry ], [ %flag.next, %latch ]
  br i1 %flag, label %set, label %latch
set:
  call void @dead()
  br label %latch
latch:
  %flag.next = phi i1 [ true, %set ], [ %flag, %head ]
  call void @live(i32 %i)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %exit, !llvm.loop !2
exit:
  ret void
}

; CHECK-LABEL: @zero_trips(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret void
define void @zero_trips() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %v = load i32, ptr %i
  %more = icmp slt i32 %v, 0
  br i1 %more, label %body, label %exit
body:
  call void @dead()
  %next = add i32 %v, 1
  store i32 %next, ptr %i
  br label %head
exit:
  ret void
}

; CHECK-LABEL: @unreachable_cycle(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret void
; CHECK-NEXT: }
define void @unreachable_cycle() {
entry:
  ret void
ping:
  %a = add i32 %b, 1
  call void @dead()
  br label %pong
pong:
  %b = add i32 %a, 1
  br label %ping
}

; CHECK-LABEL: @emptied_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT: ret void
define void @emptied_loop(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 false, label %work, label %latch
work:
  call void @dead()
  br label %latch
latch:
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %exit, !llvm.loop !4
exit:
  ret void
}

; CHECK-LABEL: @constant_global(
; CHECK-NEXT: ret i32 %x
define i32 @constant_global(i32 %x) {
  %p = getelementptr [3 x i16], ptr @table, i64 0, i64 1
  %two = load i16, ptr %p
  %three = load i16, ptr getelementptr (i8, ptr @table, i64 4)
  %c = icmp ult i16 %two, %three
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

define linkonce_odr i1 @is_power_of_two(i32 %n) {
entry:
  br label %head
head:
  %p = phi i32 [ 1, %entry ], [ %double, %head ]
  %double = shl i32 %p, 1
  %below = icmp ult i32 %p, %n
  br i1 %below, label %head, label %exit
exit:
  %r = icmp eq i32 %p, %n
  ret i1 %r
}

; CHECK-LABEL: @invoked_constant(
; CHECK-NEXT: ret void
; CHECK-NEXT: }
define void @invoked_constant() personality ptr @__gxx_personality_v0 {
  %c = invoke i1 @is_power_of_two(i32 64) to label %next unwind label %pad
next:
  br i1 %c, label %exit, label %no
no:
  call void @dead()
  br label %exit
exit:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @dead()
  resume { ptr, i32 } %e
}

; CHECK-LABEL: @checked_arithmetic(
; CHECK-NEXT: ret i32 32
define i32 @checked_arithmetic() {
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 4, i32 8)
  %overflow = extractvalue { i32, i1 } %pair, 1
  br i1 %overflow, label %panic, label %fine
panic:
  call void @dead()
  unreachable
fine:
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

; CHECK-LABEL: @escapes_only_in_dead_code(
; CHECK-NEXT: ret void
define void @escapes_only_in_dead_code() {
  %p = alloca i1
  store i1 false, ptr %p
  br i1 false, label %leak, label %test
leak:
  call void @escape(ptr %p)
  br label %test
test:
  %c = load i1, ptr %p
  br i1 %c, label %no, label %exit
no:
  call void @dead()
  br label %exit
exit:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 97}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.mustprogress"}
!4 = distinct !{!4, !3}
