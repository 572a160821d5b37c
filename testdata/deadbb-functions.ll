; A function goes if only dead code used it, and nobody outside can.
; RUN: llopt -passes=deadbb -verify-each %s | opt -S | FileCheck %s --implicit-check-not=@gone

$gone_inline = comdat any
$kept_with_sibling = comdat any

@llvm.used = appending global [1 x ptr] [ptr @kept_used], section "llvm.metadata"
@table = global ptr @kept_in_table
@sibling = linkonce_odr global i32 0, comdat($kept_with_sibling)
@other_name = alias void (), ptr @kept_aliased

; CHECK: define void @caller(
define void @caller() {
  br i1 false, label %dead, label %live
dead:
  call void @gone_internal()
  call void @gone_inline()
  call void @gone_ping()
  call void @kept_external()
  call void @kept_weak_odr()
  call void @kept_used()
  call void @kept_in_table()
  call void @kept_aliased()
  call void @kept_with_sibling()
  call void @kept_live()
  br label %live
live:
  call void @kept_live()
  ret void
}

define internal void @gone_internal() {
  call void @gone_in_turn()
  call void @kept_by_unused()
  ret void
}

define private void @gone_in_turn() {
  ret void
}

define linkonce_odr void @gone_inline() comdat {
  ret void
}

define internal void @gone_ping() {
  call void @gone_pong()
  ret void
}

define internal void @gone_pong() {
  call void @gone_ping()
  ret void
}

; CHECK: define {{.*}}@kept_external(
define dso_local void @kept_external() {
  ret void
}

; CHECK: define {{.*}}@kept_weak_odr(
define weak_odr void @kept_weak_odr() {
  ret void
}

; CHECK: define {{.*}}@kept_used(
define internal void @kept_used() {
  ret void
}

; CHECK: define {{.*}}@kept_in_table(
define internal void @kept_in_table() {
  ret void
}

; CHECK: define {{.*}}@kept_aliased(
define internal void @kept_aliased() {
  ret void
}

; CHECK: define {{.*}}@kept_with_sibling(
define linkonce_odr void @kept_with_sibling() comdat {
  ret void
}
; CHECK: define {{.*}}@kept_live(
define internal void @kept_live() {
  ret void
}

; CHECK: define {{.*}}@kept_by_unused(
define internal void @kept_by_unused() {
  ret void
}

; No dead code used this one, so it is not this pass's to remove.
; CHECK: define {{.*}}@kept_never_used(
define internal void @kept_never_used() {
  call void @kept_by_unused()
  ret void
}
