; A loop that an invoke enters directly gets a preheader, and may start from the invoke's result.
; RUN: llopt -verify-each -remarks %s -o %t.ll 2>&1 | FileCheck %s
; RUN: clang -w %t.ll -o %t && %t
; CHECK: {{^}}sum_from_start, {{.*}}vectorized loop
; CHECK: {{^}}sum_from_either, {{.*}}vectorized loop

@bytes = global [100 x i8] zeroinitializer

declare i32 @__gcc_personality_v0(...)
declare ptr @memset(ptr, i32, i64)

define i64 @get_start() noinline {
  ret i64 3
}

define i32 @sum_from_start(i64 %n) personality ptr @__gcc_personality_v0 {
entry:
  %start = invoke i64 @get_start() to label %loop unwind label %cleanup
loop:
  %i = phi i64 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %address = getelementptr inbounds i8, ptr @bytes, i64 %i
  %byte = load i8, ptr %address, align 1
  %wide = zext i8 %byte to i32
  %total = add i32 %sum, %wide
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

define i32 @sum_from_either(i64 %n, i1 %skips) personality ptr @__gcc_personality_v0 {
entry:
  br i1 %skips, label %call, label %loop
call:
  %start = invoke i64 @get_start() to label %loop unwind label %cleanup
loop:
  %i = phi i64 [ 0, %entry ], [ %start, %call ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ 0, %call ], [ %total, %loop ]
  %address = getelementptr inbounds i8, ptr @bytes, i64 %i
  %byte = load i8, ptr %address, align 1
  %wide = zext i8 %byte to i32
  %total = add i32 %sum, %wide
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
cleanup:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; The sums are 2 * 97, 2 * 97 and 2 * 100.
define i32 @main() {
  %filled = call ptr @memset(ptr @bytes, i32 2, i64 100)
  %first = call i32 @sum_from_start(i64 100)
  %second = call i32 @sum_from_either(i64 100, i1 true)
  %third = call i32 @sum_from_either(i64 100, i1 false)
  %partial = add i32 %first, %second
  %total = add i32 %partial, %third
  %differs = icmp ne i32 %total, 588
  %status = zext i1 %differs to i32
  ret i32 %status
}
