; Loops that may stop early are vectorized on every target, and from every -O level.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s

;--- loops.c
#define EACH for (long i = 0; i < n; i++)

// LLVM would treat a plain load past the end of an object as undefined.
// CHECK: {{^}}find, {{.*}}vectorized loop (early exit)
// IR-LABEL: @find(
// IR-NOT: load <
// IR: {{asm sideeffect "", "=r,0|sve.ldnf1}}
long find(int *a, long n, int key) { EACH if (a[i] == key) return i; return -1; }

// CHECK: {{^}}find_last, {{.*}}vectorized loop (early exit)
// IR-LABEL: @find_last(
long find_last(int *a, long n, int key) { while (n-- > 0) if (a[n] == key) break; return n; }

// CHECK: {{^}}all, {{.*}}vectorized loop (early exit)
int all(float *a, long n) { EACH if (!(a[i] > 0)) return 0; return 1; }

// CHECK: {{^}}mismatch, {{.*}}vectorized loop (early exit)
long mismatch(char *a, char *b, long n) { EACH if (a[i] != b[i]) return i; return n; }

// CHECK: {{^}}sorted, {{.*}}vectorized loop (early exit)
int sorted(int *a, long n) { EACH if (a[i] > a[i + 1]) return 0; return 1; }

// CHECK: {{^}}sentinel, {{.*}}vectorized loop (early exit)
short *sentinel(short *a) { while (*a >= 0) a++; return a; }

// CHECK: {{^}}two_exits, {{.*}}vectorized loop (early exit)
int two_exits(int *a, int *b, long n) { EACH { if (a[i] < 0) return 1; if (b[i] == 7) return 2; } return 0; }

// CHECK: {{^}}store_first, {{.*}}vectorized loop (early exit)
void store_first(int *restrict out, int *a, long n) { EACH { if (a[i] < 0) break; out[i] = a[i] * 3; } }

// CHECK: {{^}}sum_first, {{.*}}vectorized loop (sum, early exit)
int sum_first(int *a, long n) { int s = 0; EACH { if (a[i] < 0) break; s += a[i]; } return s; }
