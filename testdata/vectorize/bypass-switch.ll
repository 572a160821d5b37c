; LLVM merged the bypass of its vector loop with the test for n == 0. On the bypass n is 1, so it
; also wrote n for the sum's first value. The scalar loop is therefore no longer the whole loop.
; RUN: llopt -remarks -vector-width=2 %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/driver.c %s -o %t.old && clang -w %S/driver.c %t.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
; CHECK: block scalar: remark: loop left as it is: LLVM has vectorized it [vectorize]

define i64 @f(ptr %a, ptr %b, i64 %n) {
entry:
  switch i64 %n, label %vector.ph [ i64 0, label %exit
                                    i64 1, label %scalar.ph ]
vector.ph:
  %even = and i64 %n, -2
  %odd = and i64 %n, 1
  %rest = getelementptr i64, ptr %a, i64 %even
  br label %vector
vector:
  %i = phi i64 [ 0, %vector.ph ], [ %next, %vector ]
  %lanes = phi <2 x i64> [ <i64 1, i64 0>, %vector.ph ], [ %sums, %vector ]
  %pa = getelementptr i64, ptr %a, i64 %i
  %pair = load <2 x i64>, ptr %pa, align 8
  %sums = add <2 x i64> %lanes, %pair
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, %even
  br i1 %done, label %middle, label %vector, !llvm.loop !0
middle:
  %total = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %sums)
  %all = icmp eq i64 %even, %n
  br i1 %all, label %exit, label %scalar.ph
scalar.ph:
  %count = phi i64 [ %n, %entry ], [ %odd, %middle ]
  %first = phi i64 [ %n, %entry ], [ %total, %middle ]
  %start = phi ptr [ %a, %entry ], [ %rest, %middle ]
  br label %scalar
scalar:
  %left = phi i64 [ %count, %scalar.ph ], [ %fewer, %scalar ]
  %s = phi i64 [ %first, %scalar.ph ], [ %sum, %scalar ]
  %p = phi ptr [ %start, %scalar.ph ], [ %further, %scalar ]
  %x = load i64, ptr %p, align 8
  %sum = add i64 %s, %x
  %further = getelementptr inbounds i64, ptr %p, i64 1
  %fewer = add i64 %left, -1
  %end = icmp eq i64 %fewer, 0
  br i1 %end, label %exit, label %scalar, !llvm.loop !1
exit:
  %result = phi i64 [ 1, %entry ], [ %total, %middle ], [ %sum, %scalar ]
  ret i64 %result
}

declare i64 @llvm.vector.reduce.add.v2i64(<2 x i64>)

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.isvectorized", i32 1}
