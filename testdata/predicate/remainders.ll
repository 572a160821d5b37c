; The scalar loop that finishes a vector loop becomes a masked step, whoever made the vector loop.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %t/loop.c -o %t/scalar.ll
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %t/loop.c -o %t/llvm.ll
; RUN: llopt -passes=vectorize,predicate %t/scalar.ll | FileCheck %s
; RUN: llopt -passes=vectorize -predicate=off %t/scalar.ll | llopt -passes=predicate | FileCheck %s
; RUN: llopt -passes=predicate %t/llvm.ll | FileCheck %s
; CHECK: store <8 x i32>
; CHECK: call {{.*}} @llvm.get.active.lane.mask.
; CHECK: call {{.*}} @llvm.masked.load.
; CHECK: call void @llvm.masked.store.
;
; RUN: llopt -passes=predicate -remarks %t/llvm.ll -o %t/out.ll 2>&1 | FileCheck %s --check-prefix=LLVM
; LLVM: left as it is: it already works on vectors
; LLVM: vectorized loop (epilogue
;
; By default that needs mask registers.
; RUN: llopt -passes=predicate -predicate=auto -remarks %t/llvm.ll -o %t/out.ll 2>&1 | FileCheck %s --check-prefix=AUTO
; AUTO: left as it is: it is the epilogue of a vector loop, and a masked iteration would be no faster
;
; RUN: clang -O2 -S -emit-llvm %t/loop.c -o - | llopt -passes=predicate -o %t/host.ll && grep -c llvm.masked.store %t/host.ll
; RUN: clang %S/../vectorize/driver.c %t/loop.c -o %t/old && clang %S/../vectorize/driver.c %t/host.ll -o %t/new && \
; RUN:   %t/old > %t/expected && %t/new | diff %t/expected -

;--- loop.c
long f(void *restrict a, void *restrict b, long n) {
  unsigned *in = a, *out = b, sum = 0;
  for (long i = 0; i < n; i++) sum += out[i] = in[i] + 1;
  return sum;
}
