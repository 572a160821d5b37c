; A count of 2^64 wraps to 0, and the loop still runs.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -march=native -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop (early exit)

;--- loop.c
long k(int *a, unsigned long last, int key) { unsigned long i = 0; do { if (a[i] == key) return i; } while (i++ != last); return -1; }

;--- main.c
#include <stdio.h>
long k(int *, unsigned long, int); int a[100];
int main() { a[50] = 1; printf("%ld\n", k(a, -1ul, 1)); }
