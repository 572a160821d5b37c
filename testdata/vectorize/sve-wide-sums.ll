; Sixteen bytes widen to four registers of sums. llc 14 aborts on a stack slot or a phi of that size.
; RUN: split-file %s %t
; RUN: clang-14 -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/loop.c -o %t/in.ll
; RUN: llopt -remarks %t/in.ll -o %t/out.ll 2>&1 | FileCheck %s
; RUN: llc-14 -O0 -filetype=null %t/out.ll && llc-14 -filetype=obj %t/out.ll -o %t/new.o
; RUN: clang --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t/loop.c -o %t/old && qemu-aarch64 %t/old > %t/expected
; RUN: clang --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t/new.o -o %t/new && \
; RUN:   qemu-aarch64 -cpu max,sve-default-vector-length=16 %t/new | diff %t/expected - && \
; RUN:   qemu-aarch64 -cpu max,sve-default-vector-length=256 %t/new | diff %t/expected -
; CHECK: vectorized loop (sum of sums{{.*}}): VF vscale x

;--- loop.c
long f(void *a, void *b, long n) {
  unsigned char *p = a;
  unsigned sum = 0, sums = 5;
  for (; n > 0; n--) {
    sums += sum;
    sum += (unsigned char)(p[n] << 5 | p[n] >> 3);
  }
  return (long)sums << 32 | sum;
}
