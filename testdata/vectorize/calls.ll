; Calls that only move a few bytes or give a hint do not stop a loop. Nor does a square root that may
; set errno.
; RUN: split-file %s %t && clang %S/driver.c %t/loops.c -lm -o %t/old && %t/old > %t/expected
; RUN: clang -O1 -fno-inline -S -emit-llvm %t/loops.c -o - | llopt -remarks -vector-width=16 -o %t/out.ll 2>&1 | FileCheck %s && \
; RUN:   clang %S/driver.c %t/out.ll -lm -o %t/new && %t/new | diff %t/expected -
; RUN: clang -O1 -march=native -fno-inline -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   clang %S/driver.c %t/out.ll -lm -o %t/new && %t/new | diff %t/expected -

;--- loops.c
#include <errno.h>
#include <math.h>
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;

// CHECK: {{^}}copies, {{.*}}vectorized loop (
void copies(u8 *restrict out, u8 *a, long n) { EACH __builtin_memcpy(out + 12 * i, a + 12 * (n - i), 12); }

// CHECK: {{^}}fills, {{.*}}vectorized loop (
void fills(u8 *restrict out, u8 *a, long n) { EACH __builtin_memset(out + 4 * i, a[i], 4); }

// CHECK: {{^}}moves, {{.*}}vectorized loop (
void moves(u8 *a, long n) { EACH __builtin_memmove(a + 12 * i, a + 12 * i + 4, 8); }

// CHECK: {{^}}prefetches, {{.*}}vectorized loop (sum
unsigned prefetches(unsigned *a, long n) { unsigned s = 0; EACH { __builtin_prefetch(a + i + 64); s += a[i]; } return s; }

// CHECK: {{^}}roots, {{.*}}vectorized loop (
void roots(int *restrict out, u8 *a, long n) { EACH { float r = sqrtf(a[i] - 2); out[i] = r == r ? r * 100 : -1; } }

long f(void *a, void *b, long n) {
  errno = 0;
  roots(b, a, n);
  long result = prefetches(b, n) + errno;
  copies(b, a, n);
  moves(b, n);
  fills(a, b, n);
  return result;
}
