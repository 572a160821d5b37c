; The work on a switch grows faster than its cases, so they count towards the limit on a body.
; RUN: split-file %s %t && clang -O0 -S -emit-llvm %t/loop.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; CHECK: not vectorized: its body has more than

;--- loop.c
#define X8(F, n) F(8 * (n)) F(8 * (n) + 1) F(8 * (n) + 2) F(8 * (n) + 3) F(8 * (n) + 4) F(8 * (n) + 5) F(8 * (n) + 6) F(8 * (n) + 7)
#define ONE(n) case 3 * (n):
#define X32(n) X8(ONE, 4 * (n)) X8(ONE, 4 * (n) + 1) X8(ONE, 4 * (n) + 2) X8(ONE, 4 * (n) + 3)
#define X128(n) X32(4 * (n)) X32(4 * (n) + 1) X32(4 * (n) + 2) X32(4 * (n) + 3)
#define X512(n) X128(4 * (n)) X128(4 * (n) + 1) X128(4 * (n) + 2) X128(4 * (n) + 3)
void f(int *a, long n) { for (long i = 0; i < n; i++) switch (a[i]) { X512(0) X512(1) X512(2) X512(3) a[i] = 1; } }
