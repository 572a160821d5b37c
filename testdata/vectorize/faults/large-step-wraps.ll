; A 64-bit counter with a large step wraps within a few iterations.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop (element-wise)

;--- loop.c
typedef unsigned long u64;
#define GOLDEN 0x9E3779B97F4A7C15ul
void k(unsigned *p, u64 x, u64 end) { for (; x != end; x += GOLDEN >> 8) *p++ = x >> 32; }

;--- main.c
typedef unsigned long u64;
#define GOLDEN 0x9E3779B97F4A7C15ul
#include <stdio.h>
void k(unsigned *, u64, u64); unsigned a[1000];
int main() { k(a, 1, 1 + 900 * (GOLDEN >> 8)); printf("%u\n", a[899]); }
