; A bound that the loop overwrites may be so large at first that an extent wraps.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: run-time checks for overlap

;--- loop.c
typedef unsigned long u64;
void k(u64 *a, u64 *b, u64 *n) { for (u64 i = 0; i < *n; i++) a[i] = b[i] ^ 1; }

;--- main.c
typedef unsigned long u64;
#include <stdio.h>
void k(u64 *, u64 *, u64 *); u64 a[100], b[100];
int main() { a[20] = (1ul << 62) + 1; k(a, b, a + 20); printf("%lu\n", a[21]); }
