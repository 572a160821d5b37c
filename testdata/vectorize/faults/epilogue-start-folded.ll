; Optimized again, the bypass of LLVM's vector loop has first values that hold only for short counts.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O2 -o - | opt -O2 -S -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: loop left as it is: LLVM has vectorized it

;--- loop.c
#define F(name, start) unsigned name(unsigned char *a, unsigned long n, unsigned x, unsigned y) { unsigned s = start; for (unsigned long i = 0; i < n; i++) s += a[i]; return s; }
F(k, n < 8 ? x : y) F(k2, n > 50 ? x : y) F(k3, n < 8) F(k4, n >= 8 ? x : 0)

;--- main.c
#include <stdio.h>
typedef unsigned F(unsigned char *, unsigned long, unsigned, unsigned); F k, k2, k3, k4; unsigned char a[200];
int main() { printf("%u %u %u %u\n", k(a, 200, 1, 2), k2(a, 200, 1, 2), k3(a, 200, 1, 2), k4(a, 200, 1, 2)); }
