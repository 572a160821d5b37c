; An index that is shifted by a variable has no period.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -march=native -o %t/in.ll && llopt -remarks-output=remarks.yaml -vector-width=4 %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -o %t/old && clang %t/main.c %t/out.ll -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop ({{.*}}gather/scatter

;--- loop.c
long k(int *a, unsigned long n, int shift) { long s = 0; for (unsigned long i = 0; i < n; i++) s += a[i >> shift]; return s; }

;--- main.c
#include <stdio.h>
long k(int *, unsigned long, int); int a[100];
int main() { for (int i = 0; i < 100; i++) a[i] = i * i; printf("%ld %ld\n", k(a, 100, 0), k(a, 399, 2)); }
