; Which calls go, which stay, and what the remarks say.
; RUN: llopt -passes=expect -verify-each %s | opt -S | FileCheck %s
; RUN: llopt -passes=expect -remarks %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK

@calls = global i32 0
@__builtin_expect_merged = alias i1 (i32, i32), ptr @same

declare i1 @__builtin_expect_elsewhere(i32, i32)
declare i32 @__gxx_personality_v0(...)

define i1 @same(i32 %a, i32 %b) {
  %r = icmp eq i32 %a, %b
  ret i1 %r
}

define weak i1 @__builtin_expect_weak(i32 %a, i32 %b) {
  %r = icmp eq i32 %a, %b
  ret i1 %r
}

define weak i1 @__builtin_expect_stub(i32 %a, i32 %b) {
  ret i1 false
}

define i1 @__builtin_expect_counted(i32 %a, i32 %b) {
  %n = load i32, ptr @calls
  %m = add i32 %n, 1
  store i32 %m, ptr @calls
  %r = icmp eq i32 %a, %b
  ret i1 %r
}

define i64 @__builtin_expect_gcc(i64 %a, i64 %b) noinline {
  ret i64 %a
}

define internal fastcc i1 @__builtin_expect_seven(i32 %a) noinline {
  %r = icmp eq i32 %a, 7
  ret i1 %r
}

define i1 @__builtin_expect_float(double %a, double %b) {
  %r = fcmp oeq double %a, %b
  ret i1 %r
}

define weak i1 @weak_wrapper(i32 %x) {
  %h = call i1 @__builtin_expect_weak(i32 %x, i32 0)
  ret i1 %h
}
; REMARK: hint is returned to the callers

; CHECK-LABEL: @weak_definition(
; CHECK-NEXT: [[SAME:%.*]] = icmp eq i32 %x, 3
; CHECK-NEXT: select i1 [[SAME]], {{.*}} !prof [[TRUE:![0-9]+]]
; REMARK: hint became branch weights{{( \[.*)?$}}
define i32 @weak_definition(i32 %x) {
  %h = call i1 @__builtin_expect_weak(i32 %x, i32 3)
  %r = select i1 %h, i32 1, i32 2
  ret i32 %r
}

; CHECK-LABEL: @calls_that_stay(
; CHECK-NEXT: call i1 @__builtin_expect_elsewhere(
; CHECK-NEXT: call i1 @__builtin_expect_counted(
; CHECK-NEXT: call i1 @__builtin_expect_merged(
; CHECK-NEXT: call i1 @weak_wrapper(
; CHECK-NEXT: call i1 @__builtin_expect_stub(
; CHECK-COUNT-4: select {{.*}} !prof [[TRUE]]
; REMARK: the call stays, because the function's body is not in this module
; REMARK: the call stays, because the function does more than compare its arguments
; REMARK: the call stays, because the function may be replaced at link time
; REMARK: hint reaches no branch; the call stays, because the function may be replaced at link time
define i32 @calls_that_stay(i32 %x) {
  %a = call i1 @__builtin_expect_elsewhere(i32 %x, i32 3)
  %b = call i1 @__builtin_expect_counted(i32 %x, i32 3)
  %c = call i1 @__builtin_expect_merged(i32 %x, i32 3)
  %d = call i1 @weak_wrapper(i32 %x)
  %e = call i1 @__builtin_expect_stub(i32 %x, i32 3)
  %r = select i1 %a, i32 %x, i32 2
  %s = select i1 %b, i32 %r, i32 3
  %t = select i1 %c, i32 %s, i32 4
  %u = select i1 %d, i32 %t, i32 5
  ret i32 %u
}

; CHECK-LABEL: @returns_its_argument(
; CHECK-NEXT: %c = icmp ne i64 %x, 0
; CHECK-NEXT: select i1 %c, {{.*}} !prof [[FALSE:![0-9]+]]
define i32 @returns_its_argument(i64 %x) {
  %h = call i64 @__builtin_expect_gcc(i64 %x, i64 0)
  %c = icmp ne i64 %h, 0
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; CHECK-LABEL: @expected_at_run_time(
; CHECK-NEXT: %c = icmp ne i64 %x, 0
; CHECK-NEXT: select i1 %c, i32 1, i32 2{{$}}
; REMARK: hint not applied: its expected value is no known constant
define i32 @expected_at_run_time(i64 %x, i64 %y) {
  %h = call i64 @__builtin_expect_gcc(i64 %x, i64 %y)
  %c = icmp ne i64 %h, 0
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}

; CHECK-LABEL: @argument_removed(
; CHECK-NEXT: icmp eq i32 %x, 7
; CHECK-NEXT: select {{.*}} !prof [[TRUE]]
define i32 @argument_removed(i32 %x) {
  %h = call fastcc i1 @__builtin_expect_seven(i32 %x)
  %r = select i1 %h, i32 1, i32 2
  ret i32 %r
}

; CHECK-LABEL: @invoked(
; CHECK-NEXT: fcmp oeq double %x, 1.5
; CHECK-NEXT: br label %next
; CHECK: select {{.*}} !prof [[TRUE]]
; CHECK-NOT: landingpad
define i32 @invoked(double %x) personality ptr @__gxx_personality_v0 {
  %h = invoke i1 @__builtin_expect_float(double %x, double 1.5) to label %next unwind label %pad
next:
  %r = select i1 %h, i32 1, i32 2
  ret i32 %r
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: @profiled(
; REMARK: hint not applied: the branch has weights from a profile
define i32 @profiled(i32 %x) {
  %h = call i1 @__builtin_expect_weak(i32 %x, i32 3)
  %r = select i1 %h, i32 1, i32 2, !prof !0
  ret i32 %r
}

!0 = !{!"branch_weights", i32 3, i32 97}

; CHECK-DAG: [[TRUE]] = {{.*}} i32 2000, i32 1}
; CHECK-DAG: [[FALSE]] = {{.*}} i32 1, i32 2000}
