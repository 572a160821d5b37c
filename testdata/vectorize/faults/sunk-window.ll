; A last vector that overlaps the one before must not add to an element twice.
; The pragma on the inner loop keeps the nest from being interchanged.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop (outer loop)

;--- loop.c
void k(float *out, float *m, float *v, long n, long c) { for (long i = 0; i < n; i++) _Pragma("clang loop vectorize(disable)") for (long j = 0; j < c; j++) out[i] += m[j * n + i] * v[j]; }

;--- main.c
#include <stdio.h>
void k(float *, float *, float *, long, long); float out[64], m[4096], v[64];
int main() { for (int i = 0; i < 4096; i++) m[i] = v[i % 64] = 1; k(out, m, v, 37, 10); for (int i = 0; i < 37; i++) printf("%g ", out[i]); puts(""); }
