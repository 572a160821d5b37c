; A panic may be all that ends an inner loop.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml -vector-width=4 %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: an inner loop may call a function that does not return

;--- loop.c
typedef unsigned long u64;
_Noreturn void fail(void);
void k(float *restrict out, float *restrict m, u64 len, u64 n, u64 c) { for (u64 i = 0; i < n; i++) { float s = 0; u64 j = 0; do { if (j >= len) fail(); s += m[j + i]; j += 2; } while (j != c); out[i] = s; } }

;--- main.c
typedef unsigned long u64;
_Noreturn void fail(void);
#include <stdio.h>
#include <stdlib.h>
void fail(void) { puts("panic"); exit(0); }
void k(float *, float *, u64, u64, u64); float out[64], m[200];
int main() { k(out, m, 100, 64, 11); }
