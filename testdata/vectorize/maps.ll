; Loops that store. Where it depends on the cost whether a loop gains, a forced width shows that its vector form
; exists.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v2 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=SVE < %t/out.ll
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -vector-width=4 -o %t/out.ll 2>&1 | FileCheck %s --check-prefixes=FORCED
; RUN: FileCheck %s --check-prefix=LANES < %t/out.ll

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;

// CHECK: {{^}}unit, {{.*}}vectorized loop (element-wise)
// CHECK-NOT: overlap
// IR-LABEL: @unit(
// IR: load <8 x i32>, {{.*}}, align 4
// IR: store <8 x i32> {{.*}}, align 4
void unit(int *restrict out, int *a, long n) { EACH out[i] = a[i] + 1; }

// CHECK: {{^}}reverse, {{.*}}vectorized loop (element-wise)
// IR-LABEL: @reverse(
// IR: shufflevector {{.*}} <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
// SVE-LABEL: @reverse(
// SVE: @llvm.vector.reverse.nxv
void reverse(int *restrict out, int *a, long n) { EACH out[i] = a[n - i]; }

// CHECK: {{^}}stride, {{.*}}vectorized loop (interleaved access)
// IR-LABEL: @stride(
// IR: shufflevector {{.*}} <i32 0, i32 2, i32 4, i32 6,
void stride(int *restrict out, int *a, long n) { EACH out[i] = a[2 * i]; }

// CHECK: {{^}}pairs, {{.*}}vectorized loop (interleaved access)
// IR-LABEL: @pairs(
// IR: sitofp <
// SVE-LABEL: @pairs(
// SVE: @llvm.aarch64.sve.st2.
void pairs(float *restrict out, float *a, long n) { EACH { out[2 * i] = a[i]; out[2 * i + 1] = (int)a[i]; } }

// The sum needs ten bits, not the 32 that C gives it.
// CHECK: {{^}}rgb, {{.*}}vectorized loop ({{packed interleaved lanes|interleaved access}})
// IR-LABEL: @rgb(
// IR: lshr <{{[0-9]+}} x i16>
// SVE-LABEL: @rgb(
// SVE: @llvm.aarch64.sve.ld3.
void rgb(u8 *restrict out, u8 *a, long n) { EACH out[i] = (a[3 * i] + 2 * a[3 * i + 1] + a[3 * i + 2]) >> 2; }

// FORCED: {{^}}gather, {{.*}}vectorized loop (gather/scatter)
// IR-LABEL: @gather(
// SVE-LABEL: @gather(
// SVE: @llvm.masked.gather.nxv
void gather(int *restrict out, int *a, int *at, long n) { EACH out[i] = a[at[i]]; }

// FORCED: {{^}}scatter, {{.*}}vectorized loop (gather/scatter)
// SVE-LABEL: @scatter(
// SVE: @llvm.masked.scatter.nxv
void scatter(int *restrict out, int *a, int *at, long n) { EACH out[at[i]] = a[i]; }

// CHECK: {{^}}may_overlap, {{.*}}vectorized loop (element-wise){{.*}}, 1 run-time check for overlap
void may_overlap(int *out, int *a, long n) { EACH out[i] = a[i] + 1; }

// FORCED: {{^}}other_type, {{.*}}vectorized loop (element-wise)
// FORCED-NOT: overlap
void other_type(float *out, int *a, long n) { EACH out[i] = a[i]; }

// CHECK: {{^}}far_dependence, {{.*}}vectorized loop (element-wise)
// FORCED: {{^}}far_dependence, {{.*}}vectorized loop (element-wise)
// FORCED-NOT: overlap
void far_dependence(int *a, long n) { EACH a[i + 64] = a[i] + 1; }

// CHECK: {{^}}cases, {{.*}}vectorized loop (element-wise)
// FORCED: {{^}}cases, {{.*}}vectorized loop (element-wise)
// IR-LABEL: @cases(
// IR: select <{{[0-9]+}} x i1>
void cases(int *restrict out, int *a, int *b, long n) {
  EACH { int v = b[i]; switch (a[i]) { case 1: v += 7; break; case 5: v *= 3; break; case 9: v ^= 12; break; } out[i] = v; }
}

// CHECK: {{^}}previous, {{.*}}vectorized loop (first-order recurrence)
// IR-LABEL: @previous(
// IR: shufflevector
// SVE-LABEL: @previous(
// SVE: @llvm.vector.splice.
void previous(int *restrict out, int *a, long n, int last) { EACH { out[i] = a[i] - last; last = a[i]; } }

// CHECK: {{^}}index_as_data, {{.*}}vectorized loop (element-wise)
// IR-LABEL: @index_as_data(
// IR: store <
// SVE-LABEL: @index_as_data(
// SVE: @llvm.stepvector.nxv
void index_as_data(int *out, long n) { EACH out[i] = 3 * i; }

// CHECK: {{^}}used_after, {{.*}}vectorized loop (
// IR-LABEL: @used_after(
// IR: store <
int used_after(int *restrict out, int *a, long n) { int v = 0; EACH out[i] = v = a[i] * 5; return v; }

// LANES-LABEL: @intrinsics(
// LANES-DAG: @llvm.ctpop.v4i32
// LANES-DAG: @llvm.bswap.v4i32
void intrinsics(unsigned *restrict out, unsigned *a, long n) { EACH out[i] = __builtin_popcount(a[i]) + __builtin_bswap32(a[i]); }

// x86-64 has no vector division of integers, and doubles hold the quotient exactly.
// CHECK: {{^}}divide, {{.*}}vectorized loop (element-wise)
// IR-LABEL: @divide(
// IR: fdiv <{{[0-9]+}} x double>
// SVE-LABEL: @divide(
// SVE: sdiv <vscale x
void divide(int *restrict out, int *a, int *b, long n) { EACH { int x = a[i]; out[i] = b[i] ? x / b[i] : x; } }
__attribute__((const)) float opaque(float);

// LANES-LABEL: @partial(
// LANES: fdiv <4 x float>
// LANES-COUNT-4: call {{.*}}@opaque(
// LANES: fmul <4 x float>
void partial(float *restrict out, float *a, long n) { EACH out[i] = opaque(a[i] / 3) * 5; }
