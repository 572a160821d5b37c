; llc aborts on some operations on scalable vectors of 24-bit lanes.
; RUN: llopt -remarks-output=remarks.yaml -mtriple=aarch64-linux-gnu -mattr=+sve %s -o %t.ll && llc -filetype=null %t.ll
; RUN: not grep -E 'vscale x [0-9]+ x i24' %t.ll
; RUN: FileCheck %s < remarks.yaml
; CHECK: Name: {{.*}}{{Unprofitable|Vectorized}}

define i64 @f(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i24 [ 0, %entry ], [ %t, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %wide = load i32, ptr %pa, align 4
  %x = trunc i32 %wide to i24
  %t = add i24 %x, 1
  %y = zext i24 %s to i32
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %y, ptr %pb, align 4
  %next = add nuw nsw i64 %i, 1
  %done = icmp ugt i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 0
}
