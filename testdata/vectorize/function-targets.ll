; Each function has its own target. rustc names only the processor, and clang lists its features.
; RUN: llopt -passes=vectorize -remarks %s -o %t 2>&1 | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; CHECK: {{^}}baseline, {{.*}}: VF 4{{[, ]}}
define void @baseline(ptr %a, i64 %n) {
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

; CHECK: {{^}}by_name, {{.*}}: VF 8{{[, ]}}
define void @by_name(ptr %a, i64 %n) "target-cpu"="haswell" {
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

; CHECK: {{^}}by_features, {{.*}}: VF 16{{[, ]}}
define void @by_features(ptr %a, i64 %n) "target-features"="+avx512bw,+avx512dq,+avx512vl" {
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

; CHECK: {{^}}feature_removed, {{.*}}: VF 4{{[, ]}}
define void @feature_removed(ptr %a, i64 %n) "target-cpu"="haswell" "target-features"="-avx" {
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

; CHECK: {{^}}preferred, {{.*}}: VF 8{{[, ]}}
define void @preferred(ptr %a, i64 %n) "target-cpu"="znver4" "prefer-vector-width"="256" {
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

; CHECK: {{^}}no_vectors, {{.*}}not vectorized: llopt knows no vector ISA
define void @no_vectors(ptr %a, i64 %n) "target-features"="-sse,-sse2" {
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
