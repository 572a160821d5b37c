; A scalarized recurrence needs each lane of the guard on a load from a fixed address.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -march=native -o %t/in.ll && llopt -remarks-output=remarks.yaml -vector-width=4 %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: scalarized recurrence

;--- loop.c
unsigned k(int *a, unsigned *p, long n) { unsigned x = 1; int prev = 0; for (long i = 0; i < n; i++) { x ^= x >> 3; if (prev > 0 && a[i] < 2) x += *p; prev = a[i]; } return x; }

;--- main.c
#include <stdio.h>
unsigned k(int *, unsigned *, long); int a[100]; unsigned p = 12345;
int main() { for (int i = 0; i < 100; i++) a[i] = i % 3; printf("%u\n", k(a, &p, 100)); }
