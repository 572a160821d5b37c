; for i0 in 0..4, for i1 in 0..4: if (i0*4 + i1 < 14) B[i0*4 + i1] = A[i0*4 + i1] + 1
;
; The guard becomes a mask, and neither its branch nor a scalar access is left.
; RUN: llopt -passes=predicate -mtriple=x86_64-linux-gnu %s | grep -v '^;' | FileCheck %s --implicit-check-not=%inside --implicit-check-not='{{load|store}} i32'
; RUN: llopt -passes=vectorize,predicate -mtriple=x86_64-linux-gnu %s | grep -v '^;' | FileCheck %s --implicit-check-not=%inside --implicit-check-not='{{load|store}} i32'
; RUN: llopt -passes=predicate -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 %s | grep -v '^;' | FileCheck %s --implicit-check-not=%inside --implicit-check-not='{{load|store}} i32'
; RUN: llopt -passes=predicate -mtriple=aarch64-linux-gnu %s | grep -v '^;' | FileCheck %s --implicit-check-not=%inside --implicit-check-not='{{load|store}} i32'
; RUN: llopt -mtriple=aarch64-linux-gnu -mattr=+sve %s | grep -v '^;' | FileCheck %s --implicit-check-not=%inside --implicit-check-not='{{load|store}} i32'
;
; RUN: llopt -passes=predicate %s -o %t.ll
; RUN: clang -w %S/../vectorize/driver.c %s -o %t.old && clang -w %S/../vectorize/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -

; CHECK-LABEL: @nested(
; CHECK: call {{.*}} @llvm.get.active.lane.mask.
; CHECK: call {{.*}} @llvm.masked.load.
; CHECK: call void @llvm.masked.store.
define void @nested(ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  %i0 = phi i64 [ 0, %entry ], [ %next0, %outer.latch ]
  %base = mul nuw nsw i64 %i0, 4
  br label %inner
inner:
  %i1 = phi i64 [ 0, %outer ], [ %next1, %latch ]
  %i = add nuw nsw i64 %base, %i1
  %inside = icmp ult i64 %i, 14
  br i1 %inside, label %then, label %latch
then:
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = add i32 %x, 1
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  br label %latch
latch:
  %next1 = add nuw nsw i64 %i1, 1
  %done1 = icmp eq i64 %next1, 4
  br i1 %done1, label %outer.latch, label %inner
outer.latch:
  %next0 = add nuw nsw i64 %i0, 1
  %done0 = icmp eq i64 %next0, 4
  br i1 %done0, label %exit, label %outer
exit:
  ret void
}

; CHECK-LABEL: @flat(
; CHECK: call {{.*}} @llvm.get.active.lane.mask.
; CHECK: call {{.*}} @llvm.masked.load.
; CHECK: call void @llvm.masked.store.
define void @flat(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i64 %i, 14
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
  %done = icmp eq i64 %next, 16
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i64 @f(ptr %a, ptr %b, i64 %n) {
  call void @nested(ptr %a, ptr %b)
  %further = getelementptr i32, ptr %b, i64 32
  call void @flat(ptr %a, ptr %further)
  ret i64 0
}
