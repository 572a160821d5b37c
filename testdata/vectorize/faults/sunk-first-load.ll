; An inner loop that never stores may still load from that address.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O0 -o %t/in.ll && llopt -remarks-output=remarks.yaml -vector-width=4 %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: an inner loop stores to more than one address

;--- loop.c
void k(int *restrict out, int *restrict res, int *restrict m, long n, long c) { for (long i = 0; i < n; i++) { int t; for (long j = 0; t = out[i], j < c; j++) out[i] = t + m[j * n + i]; res[i] = t; } }

;--- main.c
#include <stdio.h>
void k(int *, int *, int *, long, long); int out[64], res[64], m[64];
int main() { for (int i = 0; i < 64; i++) out[i] = 7; k(out, res, m, 64, 0); printf("%d\n", res[5]); }
