; A value that follows a minimum may read another that does.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: Name: {{.*}}Recurrence

;--- loop.c
long k(float *a, long n) { float best = 1e30f; long at = -1, before = -1; for (long i = 0; i < n; i++) if (a[i] < best) { best = a[i]; before = at; at = i; } return at * 1000 + before; }

;--- main.c
#include <stdio.h>
long k(float *, long); float a[100];
int main() { a[20] = -1; a[50] = -2; printf("%ld\n", k(a, 100)); }
