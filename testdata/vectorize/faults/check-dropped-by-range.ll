; A distance that is safe for two lanes still needs a check at the real width.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: 1 run-time check for overlap

;--- loop.c
void k(int *a, unsigned char d, long n) { int *b = a + d + 2; for (long i = 0; i < n; i++) b[i] = a[i] + 1; }

;--- main.c
#include <stdio.h>
void k(int *, unsigned char, long); int a[400];
int main() { k(a, 1, 100); printf("%d\n", a[99]); }
