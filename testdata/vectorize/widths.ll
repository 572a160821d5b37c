; The width follows the target, and several sums are in flight. -vector-width overrides it.
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu %s | FileCheck %s -DLANES=4
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 %s | FileCheck %s -DLANES=8
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mattr=+avx2 %s | FileCheck %s -DLANES=8
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 -mattr=-avx %s | FileCheck %s -DLANES=4
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mcpu=znver4 %s | FileCheck %s -DLANES=16
; RUN: llopt -reassociate -mtriple=aarch64-linux-gnu %s | FileCheck %s -DLANES=4
; RUN: llopt -reassociate -mtriple=aarch64-linux-gnu -mattr=+sve %s | FileCheck %s -DLANES='vscale x 4'
; RUN: llopt -reassociate -mtriple=aarch64-linux-gnu -mcpu=neoverse-v2 %s | FileCheck %s -DLANES='vscale x 4'
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -vector-width=16 %s | FileCheck %s -DLANES=16
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mcpu=znver4 -vector-width=2 %s | FileCheck %s -DLANES=2
; RUN: llopt -reassociate -mtriple=aarch64-linux-gnu -mattr=+sve -vector-width=8 %s | FileCheck %s -DLANES=8
;
; The flags are written to the output, so that llc uses the same registers.
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mcpu=x86-64-v3 %s | llc | grep -c 'vaddps.*ymm'
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mattr=+avx2 %s | llc | grep -c 'vaddps.*ymm'
; RUN: llopt -reassociate -mtriple=x86_64-linux-gnu -mcpu=znver4 %s | llc | grep -c 'vaddps.*zmm'
; RUN: llopt -reassociate -mtriple=aarch64-linux-gnu %s | llc | grep -c 'fadd.*v[0-9]*\.4s'
; RUN: llopt -reassociate -mcpu=native %s | llc -filetype=null

; CHECK-LABEL: define float @sum(
; CHECK-COUNT-2: {{^ +%.* = }}phi <[[LANES]] x float>
define float @sum(ptr %a, i64 %n) #0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %pa = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %pa, align 4
  %sum = fadd float %s, %x
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret float %sum
}

; clang writes this, and llc would then split vectors of 512 bits.
attributes #0 = { "min-legal-vector-width"="0" }
