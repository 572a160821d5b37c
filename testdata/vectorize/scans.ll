; A running value that the loop reads becomes a scan. For floats that needs the opt-in; without it the additions stay in
; order, and the work around them is widened.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v2 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
#define REORDER __attribute__((annotate("vectorization")))

// CHECK: {{^}}inclusive, {{.*}}vectorized loop (scan)
void inclusive(int *restrict out, int *a, long n) { int s = 0; EACH out[i] = s += a[i]; }

// CHECK: {{^}}exclusive, {{.*}}vectorized loop (scan)
void exclusive(int *restrict out, int *a, long n) { int s = 0; EACH { out[i] = s; s += a[i]; } }

// CHECK: {{^}}xor_in_place, {{.*}}vectorized loop (scan)
void xor_in_place(int *a, long n) { int s = 0; EACH a[i] = s ^= a[i]; }

// CHECK: {{^}}running_max, {{.*}}vectorized loop (scan)
void running_max(int *restrict out, int *a, long n, int m) { EACH out[i] = m = a[i] > m ? a[i] : m; }

// CHECK: {{^}}through_memory, {{.*}}vectorized loop (scan)
void through_memory(int *a, long n) { for (long i = 1; i < n; i++) a[i] += a[i - 1]; }

// CHECK: {{^}}float_sum, {{.*}}vectorized loop (scan)
REORDER void float_sum(float *restrict out, float *a, long n) { float s = 0; EACH out[i] = s += a[i]; }

// CHECK: {{^}}filter, {{.*}}vectorized loop (scan)
REORDER void filter(float *restrict out, float *x, long n, float a, float b) { float y = 0; EACH out[i] = y = a * y + b * x[i]; }

// CHECK-NOT: {{^}}exact_sum, {{.*}}(scan)
// CHECK: {{^}}exact_sum, {{.*}}note: float arithmetic in this loop keeps its order
void exact_sum(float *restrict out, float *a, long n) { float s = 0; EACH out[i] = s += a[i]; }

// CHECK: {{^}}exact_with_work, {{.*}}vectorized loop (scalarized recurrence)
// IR-LABEL: @exact_with_work(
// IR: fdiv <
// IR: fadd float
// IR: @llvm.sqrt.v
void exact_with_work(float *restrict out, float *a, long n) { float s = 0; EACH { s += __builtin_sqrtf(a[i]) / (a[i] + 1); out[i] = __builtin_sqrtf(s) / 3; } }
