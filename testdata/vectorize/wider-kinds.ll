; Clamped sums, modular hashes, divided indices, variable strides, chosen elements, and guards with no masks to use.
; RUN: split-file %s %t && clang %S/driver.c %t/loops.c -lm -o %t/old && %t/old > %t/expected
; RUN: clang -O1 -fno-inline -S -emit-llvm %t/loops.c -o - | llopt -multiversion=off -remarks -vector-width=16 -o %t/out.ll 2>&1 | FileCheck %s && \
; RUN:   not grep llvm.masked %t/out.ll && clang %S/driver.c %t/out.ll -lm -o %t/new && %t/new | diff %t/expected -
; RUN: clang -O2 -march=native -fno-inline -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   clang %S/driver.c %t/out.ll -lm -o %t/new && %t/new | diff %t/expected -

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;

// CHECK: {{^}}level, {{.*}}vectorized loop (clamped scan
int level(signed char *a, long n) { int s = 0; EACH { s += a[i]; s = s < 0 ? 0 : s > 300 ? 300 : s; } return s; }

// CHECK: {{^}}rolling, {{.*}}vectorized loop (modular
unsigned rolling(u8 *a, long n) { unsigned long h = 0; EACH h = (h * 131 + a[i]) % 1000000007; return h; }

// CHECK: {{^}}bits, {{.*}}vectorized loop (
void bits(u8 *restrict out, u8 *map, long n) { EACH out[i] = map[i >> 3] >> (i & 7) & 1; }

// CHECK: {{^}}strided, {{.*}}vectorized loop (
unsigned strided(u8 *a, long n, long stride) { unsigned s = 0; EACH s += a[i * stride]; return s; }

// CHECK: {{^}}largest, {{.*}}vectorized loop (argmin/argmax
int largest(short *a, long n) { short *best = a; EACH if (a[i] > *best) best = a + i; return n ? *best : 0; }

// CHECK: {{^}}guarded_bytes, {{.*}}vectorized loop (predicated access
void guarded_bytes(u8 *restrict out, u8 *a, long n) { EACH if (a[i] > 99) out[i] = 1; }

// CHECK: {{^}}both, {{.*}}vectorized loop (early exit, predicated access
long both(int *a, int *b, long n) { EACH if (a[i] % 16 == 3 && b[i] > 0) return i; return -1; }

long f(void *a, void *b, long n) {
  bits(b, a, n);
  guarded_bytes(b + n, a, n);
  unsigned long h = level(a, n) + 1000L * rolling(a, n);
  return ((h * 31 + strided(a, n, 1) + strided(a, n, 2)) * 31 + largest(a, n)) * 31 + both(a, b, n);
}
