; A counter that steps by 2^56 comes back to its start after 256 iterations.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -march=native -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: vectorized loop (element-wise)

;--- loop.c
typedef unsigned long u64;
void k(unsigned *p, u64 x, u64 end) { do { *p++ = x >> 32; x += 1ul << 56; } while (x != end); }

;--- main.c
typedef unsigned long u64;
#include <stdio.h>
void k(unsigned *, u64, u64); unsigned a[1000];
int main() { k(a, 0, 0); printf("%u\n", a[200]); }
