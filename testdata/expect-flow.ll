; How a hint's result reaches a branch. opt checks the output, and gives equal weights one node.
; RUN: llopt -passes=expect -verify-each %s | opt -S | FileCheck %s
; RUN: llopt -passes=expect -likely-weight=64 -unlikely-weight=4 %s | opt -S | FileCheck %s --check-prefix=FLAGS
; RUN: not llopt -likely-weight=1 %s 2>&1 | grep "must be above -unlikely-weight=1"
; FLAGS-DAG: i32 64, i32 4}
; FLAGS-DAG: i32 4, i32 64}
; FLAGS-DAG: i32 4, i32 4, i32 64, i32 4}

declare i32 @__builtin_expect_(i32, i32)
declare i1 @_ZN4demo17__builtin_expect_17h0123456789abcdefE(i1, i1)
declare i1 @llvm.expect.i1(i1, i1)
declare i64 @llvm.expect.i64(i64, i64)
declare i64 @llvm.expect.with.probability.i64(i64, i64, double)
declare void @work()
declare void @escape(ptr)

; CHECK-LABEL: @compared_with_zero(
; CHECK: call i32 @__builtin_expect_(
; CHECK: br i1 %c, {{.*}} !prof [[TRUE:![0-9]+]]
define void @compared_with_zero(i32 %x) {
  %h = call i32 @__builtin_expect_(i32 %x, i32 0)
  %c = icmp ne i32 %h, 0
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @negated_in_a_later_block(
; CHECK: br i1 %y, label %later, label %b{{$}}
; CHECK: br i1 %not, {{.*}} !prof [[FALSE:![0-9]+]]
define void @negated_in_a_later_block(i1 %x, i1 %y) {
  %h = call i1 @_ZN4demo17__builtin_expect_17h0123456789abcdefE(i1 %x, i1 true)
  br i1 %y, label %later, label %b
later:
  %not = xor i1 %h, true
  br i1 %not, label %a, label %b
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @casts_and_constant_first(
; CHECK: select i1 %c, {{.*}} !prof [[FALSE]]
define i32 @casts_and_constant_first(i32 %x) {
  %h = call i32 @__builtin_expect_(i32 %x, i32 7)
  %wide = sext i32 %h to i64
  %narrow = trunc i64 %wide to i8
  %c = icmp sgt i8 1, %narrow
  %r = select i1 %c, i32 %x, i32 5
  ret i32 %r
}

; CHECK-LABEL: @switch_on_the_value(
; CHECK-NOT: call
; CHECK: switch i64 %x
; CHECK: ], !prof [[SECOND_CASE:![0-9]+]]
define void @switch_on_the_value(i64 %x) {
  %h = call i64 @llvm.expect.i64(i64 %x, i64 5)
  switch i64 %h, label %a [ i64 1, label %b
                            i64 5, label %c
                            i64 9, label %b ]
a:
  ret void
b:
  ret void
c:
  ret void
}

; CHECK-LABEL: @switch_default(
; CHECK: ], !prof [[TRUE]]
define void @switch_default(i64 %x) {
  %h = call i64 @llvm.expect.i64(i64 %x, i64 5)
  switch i64 %h, label %a [ i64 1, label %b ]
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @with_probability(
; CHECK: br i1 %c, {{.*}} !prof [[THIRTY:![0-9]+]]
define void @with_probability(i64 %x) {
  %h = call i64 @llvm.expect.with.probability.i64(i64 %x, i64 1, double 0.3)
  %c = icmp ne i64 %h, 0
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}

; Both must hold: (2000/2001)^2.
; CHECK-LABEL: @likely_and_likely(
; CHECK: br i1 %hx, {{.*}} !prof [[TRUE]]
; CHECK: br i1 %both, {{.*}} !prof [[SQUARED:![0-9]+]]
define void @likely_and_likely(i1 %x, i1 %y) {
entry:
  %hx = call i1 @_ZN4demo17__builtin_expect_17h0123456789abcdefE(i1 %x, i1 true)
  br i1 %hx, label %rhs, label %join
rhs:
  %hy = call i1 @llvm.expect.i1(i1 %y, i1 true)
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %hy, %rhs ]
  br i1 %both, label %a, label %b
a:
  ret void
b:
  ret void
}

; An operand without a hint decides nothing, unless the hinted one overrules it.
; CHECK-LABEL: @with_an_unhinted_operand(
; CHECK: select i1 %and.likely, i32 1, i32 %n{{$}}
; CHECK: select i1 %and.unlikely, {{.*}} !prof [[FALSE]]
; CHECK: select i1 %or.likely, {{.*}} !prof [[TRUE]]
; CHECK: select i1 %or.unlikely, i32 4, i32 %r3{{$}}
define i32 @with_an_unhinted_operand(i1 %x, i1 %y, i32 %n) {
  %likely = call i1 @llvm.expect.i1(i1 %x, i1 true)
  %unlikely = call i1 @llvm.expect.i1(i1 %x, i1 false)
  %and.likely = select i1 %y, i1 %likely, i1 false
  %and.unlikely = select i1 %y, i1 %unlikely, i1 false
  %or.likely = or i1 %y, %likely
  %or.unlikely = or i1 %unlikely, %y
  %r1 = select i1 %and.likely, i32 1, i32 %n
  %r2 = select i1 %and.unlikely, i32 2, i32 %r1
  %r3 = select i1 %or.likely, i32 3, i32 %r2
  %r4 = select i1 %or.unlikely, i32 4, i32 %r3
  ret i32 %r4
}

; CHECK-LABEL: @hint_around_and(
; CHECK: br i1 %x, {{.*}} !prof [[TRUE]]
; CHECK: br i1 %c, {{.*}} !prof [[TRUE]]
define void @hint_around_and(i1 %x, i1 %y) {
entry:
  br i1 %x, label %rhs, label %join
rhs:
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %y, %rhs ]
  %int = zext i1 %both to i32
  %h = call i32 @__builtin_expect_(i32 %int, i32 1)
  %c = icmp ne i32 %h, 0
  br i1 %c, label %a, label %b
a:
  ret void
b:
  ret void
}

; unlikely(x && y) does not say which of the two fails.
; CHECK-LABEL: @unlikely_around_and(
; CHECK: br i1 %x, label %rhs, label %join{{$}}
; CHECK: br i1 %both, {{.*}} !prof [[FALSE]]
define void @unlikely_around_and(i1 %x, i1 %y) {
entry:
  br i1 %x, label %rhs, label %join
rhs:
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %y, %rhs ]
  %h = call i1 @llvm.expect.i1(i1 %both, i1 false)
  br i1 %h, label %a, label %b
a:
  ret void
b:
  ret void
}

; CHECK-LABEL: @around_a_loop(
; CHECK: br i1 %go, {{.*}} !prof [[TRUE]]
define void @around_a_loop(i1 %x, ptr %p) {
entry:
  %first = call i1 @llvm.expect.i1(i1 %x, i1 true)
  br label %head
head:
  %go = phi i1 [ %first, %entry ], [ %next, %body ]
  br i1 %go, label %body, label %exit
body:
  %y = load volatile i1, ptr %p
  %next = call i1 @llvm.expect.i1(i1 %y, i1 true)
  br label %head
exit:
  ret void
}

; CHECK-LABEL: @only_the_first_iteration(
; CHECK: br i1 %go, label %body, label %exit{{$}}
define void @only_the_first_iteration(i1 %x, ptr %p) {
entry:
  %first = call i1 @llvm.expect.i1(i1 %x, i1 true)
  br label %head
head:
  %go = phi i1 [ %first, %entry ], [ %next, %body ]
  br i1 %go, label %body, label %exit
body:
  %next = load volatile i1, ptr %p
  br label %head
exit:
  ret void
}

; CHECK-LABEL: @overwritten_or_escaped(
; CHECK-NOT: !prof
; CHECK: ret i32
define i32 @overwritten_or_escaped(i1 %x, i1 %y) {
  %private = alloca i1
  %shared = alloca i1
  %h = call i1 @llvm.expect.i1(i1 %x, i1 true)
  store i1 %h, ptr %private
  store i1 %y, ptr %private
  store i1 %h, ptr %shared
  call void @escape(ptr %shared)
  %a = load i1, ptr %private
  %b = load i1, ptr %shared
  %r = select i1 %a, i32 1, i32 2
  %s = select i1 %b, i32 %r, i32 3
  ret i32 %s
}

; CHECK-LABEL: @profile_wins(
; CHECK: br i1 %x, {{.*}} !prof [[PROFILE:![0-9]+]]
define void @profile_wins(i1 %x) {
  %h = call i1 @llvm.expect.i1(i1 %x, i1 true)
  br i1 %h, label %a, label %b, !prof !0
a:
  ret void
b:
  ret void
}

!0 = !{!"branch_weights", i32 3, i32 97}

; CHECK-DAG: [[TRUE]] = !{!"branch_weights", {{(!"expected", )?}}i32 2000, i32 1}
; CHECK-DAG: [[FALSE]] = !{!"branch_weights", {{(!"expected", )?}}i32 1, i32 2000}
; CHECK-DAG: [[SECOND_CASE]] = !{!"branch_weights", {{(!"expected", )?}}i32 1, i32 1, i32 2000, i32 1}
; CHECK-DAG: [[THIRTY]] = !{!"branch_weights", {{(!"expected", )?}}i32 300000000, i32 700000000}
; CHECK-DAG: [[SQUARED]] = !{!"branch_weights", {{(!"expected", )?}}i32 999000750, i32 999250}
; CHECK-DAG: [[PROFILE]] = !{!"branch_weights", i32 3, i32 97}
