; One access that stands for two fields must not keep the type of the first alone.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O1 -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: 1 run-time check for overlap

;--- loop.c
struct P { int x, y; };
void k(struct P *v, struct P *q, long n) { for (long i = 0; i < n; i++) { int t = q->y; v[i].x += t; v[i].y += t; } }

;--- main.c
struct P { int x, y; };
#include <stdio.h>
void k(struct P *, struct P *, long); struct P v[100];
int main() { v[3].y = 5; k(v, v + 3, 100); printf("%d\n", v[99].x); }
