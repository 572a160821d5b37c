; The remainder of another carried value stays, or the 64-bit total would wrap.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -march=native -o %t/in.ll && llopt -remarks-output=remarks.yaml -vector-width=4 %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: modular sum

;--- loop.c
typedef unsigned long u64;
u64 k(u64 *a, long n) { u64 s = 0, h = 0; for (long i = 0; i < n; i++) { s = (s + h % 65521) % 65521; h = a[i]; } return s; }

;--- main.c
typedef unsigned long u64;
#include <stdio.h>
u64 k(u64 *, long); u64 a[100];
int main() { for (int i = 0; i < 100; i++) a[i] = -1ul - i; printf("%lu\n", k(a, 100)); }
