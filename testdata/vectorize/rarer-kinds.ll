; A capped sum, a search with a guarded second load, a keep-if on bytes, and a body that its author unrolled.
; RUN: split-file %s %t && clang %S/driver.c %t/loops.c -lm -o %t/old && %t/old > %t/expected
; RUN: clang -O1 -fno-inline -S -emit-llvm %t/loops.c -o - | llopt -remarks -vector-width=16 -o %t/out.ll 2>&1 | FileCheck %s && \
; RUN:   clang %S/driver.c %t/out.ll -lm -o %t/new && %t/new | diff %t/expected -
; RUN: clang -O1 -march=native -fno-inline -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   clang %S/driver.c %t/out.ll -lm -o %t/new && %t/new | diff %t/expected -

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;

// CHECK: {{^}}capped, {{.*}}vectorized loop (
unsigned capped(u8 *a, long n) { unsigned s = 0; EACH { s += a[i]; if (s > 20000) s = 20000; } return s; }

// CHECK: {{^}}pair, {{.*}}vectorized loop (early exit
long pair(u8 *a, long n) { EACH if (a[i] < 24 && a[i + 1] < 24) return i; return -1; }

// CHECK: {{^}}keep_bytes, {{.*}}vectorized loop ({{.*}}compress store
long keep_bytes(u8 *restrict out, u8 *a, long n) { long k = 0; EACH if (a[i] > 99) out[k++] = a[i]; return k; }

// CHECK: {{^}}unrolled, {{.*}}vectorized loop (element-wise
void unrolled(unsigned *a, long n) { EACH { a[3 * i] *= 5; a[3 * i + 1] *= 5; a[3 * i + 2] *= 5; } }

long f(void *a, void *b, long n) {
  unrolled(a, n);
  return capped(a, n) + pair(a, n) * (1 << 20) + (keep_bytes(b, a, n) << 40);
}
