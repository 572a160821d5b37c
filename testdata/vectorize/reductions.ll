; Each operation, and each way of counting, makes a vector reduction on every target and from every -O level.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O2 -fno-vectorize --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
#define REORDER __attribute__((annotate("vectorization")))

// CHECK: {{^}}add, {{.*}}vectorized loop (sum)
// IR-LABEL: @add(
// IR: add <{{[0-9]+}} x i32>
// IR-NOT: add {{nsw|nuw}} <
// IR: call {{.*}}@llvm.vector.reduce.add.
int add(int *a, long n) { int s = 0; EACH s += a[i]; return s; }

// CHECK: {{^}}mul, {{.*}}vectorized loop (reduction)
// IR-LABEL: @mul(
// IR: mul <{{[0-9]+}} x i32>
unsigned mul(unsigned *a, long n) { unsigned s = 1; EACH s *= a[i]; return s; }

// CHECK: {{^}}and, {{.*}}vectorized loop (reduction)
// IR-LABEL: @and(
// IR: call {{.*}}@llvm.vector.reduce.and.
int and(int *a, long n) { int s = -1; EACH s &= a[i]; return s; }

// CHECK: {{^}}or, {{.*}}vectorized loop (reduction)
// IR-LABEL: @or(
// IR: call {{.*}}@llvm.vector.reduce.or.
int or(int *a, long n) { int s = 0; EACH s |= a[i]; return s; }

// CHECK: {{^}}xor, {{.*}}vectorized loop (reduction)
// IR-LABEL: @xor(
// IR: call {{.*}}@llvm.vector.reduce.xor.
int xor(int *a, long n) { int s = 0; EACH s ^= a[i]; return s; }

// CHECK: {{^}}min, {{.*}}vectorized loop (reduction)
// IR-LABEL: @min(
// IR: call {{.*}}@llvm.vector.reduce.smin.
int min(int *a, long n, int s) { EACH if (a[i] < s) s = a[i]; return s; }

// CHECK: {{^}}max, {{.*}}vectorized loop (reduction)
// IR-LABEL: @max(
// IR: call {{.*}}@llvm.vector.reduce.umax.
unsigned max(unsigned *a, long n, unsigned s) { EACH s = a[i] > s ? a[i] : s; return s; }

// CHECK: {{^}}difference, {{.*}}vectorized loop (reassociated sum)
// IR-LABEL: @difference(
// IR: {{fsub|fadd}} {{.*}}x double>
REORDER double difference(double *a, long n, double s) { EACH s -= a[i]; return s; }

// CHECK: {{^}}product, {{.*}}vectorized loop (reduction)
// IR-LABEL: @product(
// IR: fmul {{.*}}x float>
REORDER float product(float *a, long n) { float s = 1; EACH s *= a[i]; return s; }

// CHECK: {{^}}two_sums, {{.*}}vectorized loop (reassociated sum)
// IR-LABEL: @two_sums(
// IR: @llvm.fmuladd.v
REORDER float two_sums(float *a, long n) { float s = 0, q = 0; EACH { s += a[i]; q += a[i] * a[i]; } return q - s; }

// CHECK: {{^}}conditional, {{.*}}vectorized loop (reassociated sum)
// IR-LABEL: @conditional(
// IR: fcmp {{.*}}x float>
REORDER float conditional(float *a, long n) { float s = 0; EACH if (a[i] > 0) s += a[i]; return s; }

// CHECK: {{^}}roots, {{.*}}vectorized loop (reassociated sum)
// IR-LABEL: @roots(
// IR: @llvm.fabs.v
// IR: @llvm.sqrt.v
// IR: fpext <
REORDER double roots(float *a, long n) { double s = 0; EACH s += __builtin_sqrtf(__builtin_fabsf(a[i])); return s; }

// CHECK: {{^}}down, {{.*}}vectorized loop (sum)
// IR-LABEL: @down(
// IR: call {{.*}}@llvm.vector.reduce.add.
int down(int *a, int n) { int s = 0; for (int i = n - 1; i >= 0; i--) s += a[i]; return s; }

// CHECK: {{^}}by_pointer, {{.*}}vectorized loop (sum)
// IR-LABEL: @by_pointer(
// IR: call {{.*}}@llvm.vector.reduce.add.
int by_pointer(int *a, int *end) { int s = 0; while (a != end) s += *a++; return s; }

// CHECK: {{^}}short_index, {{.*}}vectorized loop (sum)
// IR-LABEL: @short_index(
// IR: call {{.*}}@llvm.vector.reduce.add.
int short_index(int *a, unsigned short n) { int s = 0; for (unsigned short i = 0; i < n; i++) s += a[i]; return s; }
