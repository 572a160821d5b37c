; Inputs of remark_names_test.go that C cannot express reliably. Each function has the name of the remark that it gets.

target triple = "x86_64-unknown-linux-gnu"

declare i1 @llvm.expect.i1(i1, i1)
declare i32 @llvm.expect.i32(i32, i32)
declare i32 @personality(...)
declare void @external()

define i32 @Weighted(i1 %c) {
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 true)
  br i1 %hint, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @HasProfile(i1 %c) {
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 true)
  br i1 %hint, label %yes, label %no, !prof !{!"branch_weights", i32 3, i32 5}
yes:
  ret i32 1
no:
  ret i32 0
}

define i1 @HintReturned(i1 %c) {
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 true)
  ret i1 %hint
}

define void @NoBranch(i1 %c, ptr %out) {
  %hint = call i1 @llvm.expect.i1(i1 %c, i1 true)
  store i1 %hint, ptr %out
  ret void
}

define i32 @NoExpectedValue(i32 %actual, i32 %expected) {
  %hint = call i32 @llvm.expect.i32(i32 %actual, i32 %expected)
  ret i32 %hint
}

define i32 @BranchFolded() {
  br i1 true, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @SelectFolded(i32 %x) {
  %result = select i1 true, i32 %x, i32 0
  ret i32 %result
}

define i32 @BlocksRemoved() {
  ret i32 1
dead:
  ret i32 0
}

define void @LoopRemoved(i64 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 false, label %dead, label %latch
dead:
  call void @external()
  br label %latch
latch:
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @NoWork(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @MixedTypes(ptr %a, i64 %n) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %address = getelementptr i32, ptr %a, i64 %i
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  store i32 1, ptr %address
  store i16 2, ptr %address
  %j.next = add i64 %j, 1
  %j.done = icmp eq i64 %j.next, %n
  br i1 %j.done, label %latch, label %inner
latch:
  %i.next = add i64 %i, 1
  %i.done = icmp eq i64 %i.next, %n
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}

define void @Cold(ptr %a, i64 %n) !prof !0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %address
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @Unsupported() personality ptr @personality {
  invoke void @external() to label %exit unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
exit:
  ret void
}

define i32 @UnknownInstruction(i32 %x) {
  %result = frobnicate i32 %x
  ret i32 %result
}

!0 = !{!"function_entry_count", i64 0}
