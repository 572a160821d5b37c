; Conditions that look constant and are not. Each function also has a branch that does fold,
; so that it is the analysis that refuses, and not the quick look at the text.
; RUN: llopt -passes=deadbb -verify-each %s | opt -S | FileCheck %s

@variable = global i1 true
@weak_constant = weak constant i8 1
@set_by_loader = externally_initialized constant i8 1
@maybe_absent = extern_weak global i8
@one = constant i8 1

declare void @escape(ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define weak i1 @weak_true() {
  ret i1 true
}

define i1 @noisy_true() {
  store i1 false, ptr @variable
  ret i1 true
}

define i1 @endless_true(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i1 true
}

define i1 @recursive_true() {
  %r = call i1 @recursive_true()
  ret i1 true
}

define void @clear(ptr byval(i1) %copy) {
  store i1 false, ptr %copy
  ret void
}

define i1 @false_if_shared() {
  %p = alloca i1
  store i1 true, ptr %p
  call void @clear(ptr byval(i1) %p)
  %r = load i1, ptr %p
  ret i1 %r
}

; Another function may write it.
; CHECK-LABEL: @mutable_global(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @mutable_global(i1 %unknown) {
  %c = load i1, ptr @variable
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The linker may choose another.
; CHECK-LABEL: @weak_global(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @weak_global(i1 %unknown) {
  %v = load i8, ptr @weak_constant
  %c = icmp eq i8 %v, 1
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; Its initializer is not its value.
; CHECK-LABEL: @externally_initialized(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @externally_initialized(i1 %unknown) {
  %v = load i8, ptr @set_by_loader
  %c = icmp eq i8 %v, 1
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; Its address may be null.
; CHECK-LABEL: @extern_weak(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @extern_weak(i1 %unknown) {
  %c = icmp eq ptr @maybe_absent, null
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; A volatile load must happen.
; CHECK-LABEL: @volatile_constant(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @volatile_constant(i1 %unknown) {
  %v = load volatile i8, ptr @one
  %c = icmp eq i8 %v, 1
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The load reads past the object.
; CHECK-LABEL: @past_the_end(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @past_the_end(i1 %unknown) {
  %v = load i16, ptr @one
  %c = icmp eq i16 %v, 1
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; A signal handler or a debugger may write it.
; CHECK-LABEL: @volatile_local(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @volatile_local(i1 %unknown) {
  %p = alloca i1
  store volatile i1 true, ptr %p
  %c = load volatile i1, ptr %p
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; An atomic access orders others.
; CHECK-LABEL: @atomic_local(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @atomic_local(i1 %unknown) {
  %p = alloca i8
  store i8 1, ptr %p
  %v = load atomic i8, ptr %p acquire, align 1
  %c = icmp eq i8 %v, 1
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The callee may write it.
; CHECK-LABEL: @escaped(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @escaped(i1 %unknown) {
  %p = alloca i1
  store i1 true, ptr %p
  call void @escape(ptr %p)
  %c = load i1, ptr %p
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; It is written through a copy of its address.
; CHECK-LABEL: @address_stored(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @address_stored(i1 %unknown) {
  %p = alloca i1
  %pp = alloca ptr
  store i1 true, ptr %p
  store ptr %p, ptr %pp
  %q = load ptr, ptr %pp
  store i1 %unknown, ptr %q
  %c = load i1, ptr %p
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; A narrower store changes part of it.
; CHECK-LABEL: @overlapping(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @overlapping(i1 %unknown) {
  %p = alloca i32
  store i32 0, ptr %p
  %byte = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %byte
  %v = load i32, ptr %p
  %c = icmp eq i32 %v, 0
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The memset covers only the first field.
; CHECK-LABEL: @partly_cleared(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @partly_cleared(i1 %unknown) {
  %p = alloca [2 x i8]
  %second = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %second
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 false)
  %v = load i8, ptr %second
  %c = icmp eq i8 %v, 0
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; After longjmp, the load sees the later store.
; CHECK-LABEL: @calls_setjmp(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @calls_setjmp(i1 %unknown) {
  %p = alloca i1
  store i1 true, ptr %p
  %again = call i32 @_setjmp(ptr null)
  %c = load i1, ptr %p
  store i1 false, ptr %p
  call void @escape(ptr null)
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; No value is chosen for undef.
; CHECK-LABEL: @uninitialized(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @uninitialized(i1 %unknown) {
  %p = alloca i1
  %c = load i1, ptr %p
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; Nor for what freeze makes of poison.
; CHECK-LABEL: @frozen_poison(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @frozen_poison(i1 %unknown) {
  %c = freeze i1 poison
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The division traps.
; CHECK-LABEL: @division_overflow(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @division_overflow(i1 %unknown) {
  %q = sdiv i32 -2147483648, -1
  %c = icmp slt i32 %q, 0
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The processor may read a subnormal as zero.
; CHECK-LABEL: @subnormal(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @subnormal(i1 %unknown) {
  %c = fcmp ogt double 0x0000000000000001, 0.0
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The linker may choose another.
; CHECK-LABEL: @weak_callee(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @weak_callee(i1 %unknown) {
  %c = call i1 @weak_true()
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The call has an effect.
; CHECK-LABEL: @noisy_callee(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @noisy_callee(i1 %unknown) {
  %c = call i1 @noisy_true()
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The call never returns.
; CHECK-LABEL: @endless_callee(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @endless_callee(i1 %unknown) {
  %c = call i1 @endless_true(i8 1)
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; Nor does this one.
; CHECK-LABEL: @recursive_callee(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @recursive_callee(i1 %unknown) {
  %c = call i1 @recursive_true()
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; The callee writes to a copy.
; CHECK-LABEL: @by_value(
; CHECK-NOT: br i1 true
; CHECK: select i1 %c, i32 1, i32 2
define i32 @by_value(i1 %unknown) {
  %c = call i1 @false_if_shared()
  br i1 true, label %next, label %next
next:
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; Without mustprogress, spinning for ever on an odd n is what the program does.
; CHECK-LABEL: @endless_loop(
; CHECK: br i1 %more, label %head, label %exit
define void @endless_loop(i32 %n) {
entry:
  br i1 true, label %head, label %exit
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}

; CHECK-LABEL: @loop_with_a_result(
; CHECK: br i1 %more, label %head, label %exit
define i32 @loop_with_a_result(i32 %n) mustprogress {
entry:
  %i = alloca i32
  store i32 %n, ptr %i
  br i1 true, label %head, label %exit
head:
  %v = load i32, ptr %i
  %half = lshr i32 %v, 1
  store i32 %half, ptr %i
  %more = icmp ugt i32 %half, 9
  br i1 %more, label %head, label %exit
exit:
  %r = load i32, ptr %i
  ret i32 %r
}

; CHECK-LABEL: @effects_without_users(
; CHECK: load volatile
; CHECK: load atomic
define void @effects_without_users(ptr %p) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p seq_cst, align 4
  br i1 false, label %dead, label %exit
dead:
  %sum = add i32 %a, %b
  store i32 %sum, ptr %p
  br label %exit
exit:
  ret void
}

@labels = constant [2 x ptr] [ptr blockaddress(@address_taken, %dead), ptr blockaddress(@address_taken, %live)]

; CHECK-LABEL: @address_taken(
; CHECK: {{^}}dead:
; CHECK-NEXT: unreachable
; CHECK: {{^}}live:
define void @address_taken() {
  br i1 false, label %dead, label %live
dead:
  call void @escape(ptr null)
  br label %live
live:
  ret void
}

; The inner loop runs once. Its mustprogress must not pass to the outer one, which may spin for ever.
; CHECK-LABEL: @promise_of_an_inner_loop(
; CHECK: br i1 %spin
; CHECK-NOT: !llvm.loop
; CHECK: ret void
define void @promise_of_an_inner_loop(i1 %spin) {
entry:
  br label %outer
outer:
  br i1 %spin, label %inner, label %exit
inner:
  br i1 false, label %inner, label %outer, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
