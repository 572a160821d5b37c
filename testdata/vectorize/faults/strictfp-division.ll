; Under strictfp, an integer division must raise no float exception.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -ffp-model=strict -o %t/in.ll && llopt -remarks-output=remarks.yaml -vector-width=4 %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop (

;--- loop.c
void k(int *restrict o, int *restrict a, int *restrict b, long n) { for (long i = 0; i < n; i++) o[i] = a[i] / b[i]; }

;--- main.c
#include <stdio.h>
#include <fenv.h>
void k(int *, int *, int *, long); int o[64], a[64], b[64];
int main() { for (int i = 0; i < 64; i++) a[i] = 10, b[i] = 3; feclearexcept(FE_ALL_EXCEPT); k(o, a, b, 64); printf("%d\n", fetestexcept(FE_ALL_EXCEPT)); }
