; With -vector-width, a reassociated sum has the same bits on every target, and they are not the program's own.
; RUN: split-file %s %t
; RUN: clang -O1 -S -emit-llvm %t/loop.c -o - | llopt -reassociate -vector-width=8 -o %t/base.ll && \
; RUN:   clang %S/driver.c %t/base.ll -o %t/base && %t/base > %t/expected
; RUN: clang %S/driver.c %t/loop.c -o %t/plain && %t/plain > %t/in-order && not cmp %t/expected %t/in-order
; RUN: clang -O2 -S -emit-llvm %t/loop.c -o - | llopt -reassociate -vector-width=8 -mcpu=native -o %t/native.ll && \
; RUN:   clang %S/driver.c %t/native.ll -o %t/native && %t/native | diff %t/expected -
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/loop.c -o - | llopt -reassociate -vector-width=8 -o %t/sve.ll && \
; RUN:   clang --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t/sve.ll -o %t/sve && qemu-aarch64 -cpu max %t/sve | diff %t/expected -

;--- loop.c
long f(void *a, void *b, long n) {
  int *p = a;
  float sum = 0;
  for (long i = 0; i < n; i++) sum += p[i];
  return sum;
}
