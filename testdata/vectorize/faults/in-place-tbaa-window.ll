; A conversion in place changes the type of its memory, so no element may be read again.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O2 -fno-vectorize -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop (element-wise)

;--- loop.c
void k(int *dst, const float *src, long n) { for (long i = 0; i < n; i++) dst[i] = src[i] * 100; }

;--- main.c
#include <stdio.h>
#include <stdlib.h>
void k(int *, const float *, long);
int main() { void *p = malloc(148); for (int i = 0; i < 37; i++) ((float *)p)[i] = i; k(p, p, 37); for (int i = 30; i < 37; i++) printf("%d ", ((int *)p)[i]); puts(""); }
