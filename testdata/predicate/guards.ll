; Any affine bound, and any guard on data, becomes a mask.
; RUN: llopt -passes=predicate -mtriple=x86_64-linux-gnu %s | grep -v '^;' | FileCheck %s
; RUN: llopt -passes=vectorize,predicate -mtriple=x86_64-linux-gnu %s | grep -v '^;' | FileCheck %s
; RUN: llopt -passes=predicate -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 %s | grep -v '^;' | FileCheck %s
; RUN: llopt -passes=predicate -mtriple=aarch64-linux-gnu %s | grep -v '^;' | FileCheck %s
; RUN: llopt -mtriple=aarch64-linux-gnu -mattr=+sve %s | grep -v '^;' | FileCheck %s
;
; With -predicate=off there is no masked intrinsic, whatever the target and the passes.
; RUN: llopt -predicate=off -passes=predicate -mtriple=x86_64-linux-gnu -mcpu=znver4 %s | grep -v '^;' | not grep -E 'llvm.masked|active.lane'
; RUN: llopt -predicate=off -mtriple=x86_64-linux-gnu -mcpu=znver4 -vector-width=8 %s | grep -v '^;' | not grep -E 'llvm.masked|active.lane'
; RUN: llopt -predicate=off -mtriple=aarch64-linux-gnu -mattr=+sve %s | grep -v '^;' | not grep -E 'llvm.masked|active.lane'
; RUN: llopt -predicate=off -remarks -mtriple=x86_64-linux-gnu -mcpu=znver4 %s -o %t 2>&1 | FileCheck %s --check-prefix=OFF
;
; By default, masks are used only where they are native.
; RUN: llopt -mtriple=x86_64-linux-gnu %s | grep -v '^;' | not grep llvm.masked
; RUN: llopt -mtriple=aarch64-linux-gnu %s | grep -v '^;' | not grep llvm.masked
; RUN: llopt -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 %s | grep -v '^;' | FileCheck %s --check-prefix=NATIVE
;
; RUN: llopt -passes=predicate -remarks -mtriple=x86_64-linux-gnu %s -o %t 2>&1 | FileCheck %s --check-prefix=ALONE

; CHECK-LABEL: @upper_bound(
; CHECK: call {{.*}} @llvm.get.active.lane.mask.
; CHECK: call {{.*}} @llvm.masked.load.
; CHECK: call void @llvm.masked.store.
define void @upper_bound(ptr noalias %a, ptr noalias %b, i64 %n, i64 %base, i64 %limit) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = add nsw i64 %base, %i
  %inside = icmp slt i64 %at, %limit
  br i1 %inside, label %then, label %latch
then:
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = add i32 %x, 1
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @lower_bound(
; CHECK: call {{.*}} @llvm.masked.load.
; CHECK: call void @llvm.masked.store.
define void @lower_bound(ptr noalias %a, ptr noalias %b, i64 %n, i64 %limit) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %twice = shl nsw i64 %i, 1
  %inside = icmp sge i64 %twice, %limit
  br i1 %inside, label %then, label %latch
then:
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = add i32 %x, 1
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; OFF: {{^}}on_data, {{.*}}-predicate=off rules out masks
; NATIVE-LABEL: @on_data(
; NATIVE: call void @llvm.masked.store.
; CHECK-LABEL: @on_data(
; CHECK: call {{.*}} @llvm.masked.load.
; CHECK: call void @llvm.masked.store.
define void @on_data(ptr noalias %a, ptr noalias %b, ptr %c, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %pc = getelementptr inbounds i32, ptr %c, i64 %i
  %test = load i32, ptr %pc, align 4
  %inside = icmp sgt i32 %test, 0
  br i1 %inside, label %then, label %latch
then:
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = add i32 %x, 1
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  br label %latch
latch:
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; ALONE: {{^}}unguarded, {{.*}}left as it is: it makes no access under a condition
; CHECK-LABEL: @unguarded(
define void @unguarded(ptr %a, i64 %n) {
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
