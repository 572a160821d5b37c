; Rust 1.96 spells f32::max as llvm.maximumnum with nsz. Without that flag, it also orders zeros.
; RUN: llopt -remarks -mcpu=x86-64-v3 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -lm -o %t.old && clang -w %S/driver.c %t.ll -lm -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; RUN: sed s/nsz// %s | llopt -remarks -vector-width=4 -o %t.ll 2>&1 | FileCheck %s --check-prefix=ORDERED
; RUN: llopt -remarks -mtriple=aarch64-linux-gnu -mattr=+sve %s 2>%t.log | llc -o /dev/null && FileCheck %s --check-prefix=ORDERED < %t.log
; RUN: opt -O2 -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 -S %s | llopt -remarks -mcpu=x86-64-v3 -o /dev/null 2>&1 | FileCheck %s --check-prefix=REPLACED
; CHECK: vectorized loop (min/max reduction)
; ORDERED: vectorized loop (reduction)
; REPLACED: it replaces LLVM's vector loop

define i64 @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %most = phi float [ 0xFFF0000000000000, %entry ], [ %greater, %loop ]
  %address = getelementptr inbounds i32, ptr %a, i64 %i
  %bits = load i32, ptr %address, align 4
  %x = sitofp i32 %bits to float
  %greater = call nsz float @llvm.maximumnum.f32(float %most, float %x)
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi float [ 0.0, %entry ], [ %greater, %loop ]
  %wide = fpext float %result to double
  %integer = bitcast double %wide to i64
  ret i64 %integer
}

declare float @llvm.maximumnum.f32(float, float)

!llvm.ident = !{!0}
!0 = !{!"rustc version 1.96.0"}
