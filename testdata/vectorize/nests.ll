; Where the inner loop is a chain or has a stride, the outer loop is widened. Each lane keeps its order, so floats need
; no opt-in.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %t/loops.c -o - | llopt -remarks -vector-width=8 -o %t/out.ll 2>&1 | FileCheck %s --check-prefix=FORCED

;--- loops.c
#define EACH for (long i = 0; i < n; i++)

// CHECK: {{^}}columns, {{.*}}vectorized loop (outer loop{{.*}}interleave count
// IR-LABEL: @columns(
// IR: fadd <{{[0-9]+}} x float>
// IR-NOT: @llvm.vector.reduce.f
void columns(float *restrict out, float *a, long n, long rows) { EACH { float s = 0; for (long j = 0; j < rows; j++) s += a[j * n + i]; out[i] = s; } }

// CHECK: {{^}}filter, {{.*}}vectorized loop (outer loop
// IR-LABEL: @filter(
// IR: @llvm.fmuladd.v
void filter(float *restrict out, float *a, float *taps, long n, long m) { EACH { float s = 0; for (long j = 0; j < m; j++) s += a[i + j] * taps[j]; out[i] = s; } }

// CHECK: {{^}}horner, {{.*}}vectorized loop (outer loop
void horner(double *restrict out, double *x, double *c, long n, long m) { EACH { double y = 0; for (long j = 0; j < m; j++) y = y * x[i] + c[j]; out[i] = y; } }

// CHECK: {{^}}in_memory, {{.*}}vectorized loop (outer loop
void in_memory(float *restrict out, float *a, float *v, long n, long m) { EACH { out[i] = 0; for (long j = 0; j < m; j++) out[i] += v[j] * a[j * n + i]; } }

// Each lane has its own trip count.
// CHECK: {{^}}escape, {{.*}}vectorized loop (outer loop
void escape(int *restrict out, float *c, long n) { EACH { float z = 0; int k = 0; while (k < 99 && z < 4) { z = z * z + c[i]; k++; } out[i] = k; } }

// Here the inner loop is the better one.
// CHECK-NOT: outer loop
// CHECK: {{^}}rows, {{.*(vectorized loop \(sum|LLVM has vectorized it as well)}}
// FORCED: {{^}}rows, {{.*}}vectorizing its inner loop gains more
void rows(int *restrict out, int *a, long n, long m) { EACH { int s = 0; for (long j = 0; j < m; j++) s += a[i * m + j]; out[i] = s; } }
