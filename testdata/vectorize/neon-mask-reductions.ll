; For AArch64, llc 16 reduces conditions by the maximum of their lanes, with whatever a truncation left in the upper bits.
; opt makes such a truncation of a test of bit 0, as it does in a build with LTO.
; RUN: split-file %s %t
; RUN: clang-16 -O1 --target=aarch64-linux-gnu -S -emit-llvm %t/loop.c -o %t/in.ll
; RUN: llopt -remarks -multiversion=off -vector-width=2 %t/in.ll -o %t/out.ll 2>&1 | FileCheck %s
; RUN: opt-16 -O2 %t/out.ll | llc-16 -filetype=obj -o %t/new.o
; RUN: clang --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t/loop.c -o %t/old && qemu-aarch64 %t/old > %t/expected
; RUN: clang --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t/new.o -o %t/new && qemu-aarch64 %t/new | diff %t/expected -
; CHECK: find_odd, {{.*}} vectorized loop (early exit)
; CHECK: has_odd, {{.*}} vectorized loop

;--- loop.c
__attribute__((noinline)) long find_odd(unsigned long *p, long n) {
  for (long i = 0; i < n; i++)
    if (p[i] & 1) return i;
  return -1;
}

__attribute__((noinline)) _Bool has_odd(unsigned long *p, long n) {
  _Bool is_found = 0;
  for (long i = 0; i < n; i++)
    if (p[i] & 1) is_found = 1;
  return is_found;
}

long f(void *a, void *b, long n) {
  volatile unsigned long *p = a;
  for (long i = 0; i < n; i++) p[i] = (p[i] & ~1ul) | (i == n * 3 / 4);
  return find_odd(a, n) * 2 + has_odd(a, n);
}
