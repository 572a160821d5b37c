; A load behind an exit with no computable time must not be read ahead.
; RUN: split-file %s %t && clang -S -emit-llvm %t/loop.c -O0 -march=native -o %t/in.ll && llopt -remarks-output=remarks.yaml %t/in.ll -o %t/out.ll
; RUN: clang %t/main.c %t/in.ll -lm -o %t/old && clang %t/main.c %t/out.ll -lm -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; RUN: FileCheck %s < remarks.yaml
; CHECK: Name: {{.*}}EarlyExit

;--- loop.c
int k(int *c, int *a, unsigned lim) { int s = 0; for (unsigned long i = 0;; i++) { int t = c[i] ? a[i] : 0; if ((unsigned)(i * i) >= lim) break; s += a[i]; if (t == 5) break; } return s; }

;--- main.c
#include <stdio.h>
#include <sys/mman.h>
int k(int *, int *, unsigned); int c[200];
int main() { char *p = mmap(0, 8192, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); mprotect(p + 4096, 4096, 0); printf("%d\n", k(c, (int *)(p + 4096) - 100, 10000)); }
