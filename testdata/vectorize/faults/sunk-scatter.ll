; Lanes that share an address cannot each keep it in a register.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: Name: {{.*}}Dependence

;--- loop.c
void k(float *out, unsigned char *bin, float *m, long n, long c) { for (long i = 0; i < n; i++) { float *o = out + bin[i]; for (long j = 0; j < c; j++) *o += m[j * n + i]; } }

;--- main.c
#include <stdio.h>
void k(float *, unsigned char *, float *, long, long); float out[256], m[4096]; unsigned char bin[64];
int main() { for (int i = 0; i < 4096; i++) m[i] = 1; k(out, bin, m, 64, 10); printf("%g\n", out[0]); }
