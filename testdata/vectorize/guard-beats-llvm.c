// LLVM's vector loop would divide in every vector iteration, so a build does not leave a guarded loop to it.
// RUN: llopt cc -O2 -march=x86-64-v3 -fno-math-errno -mllopt -remarks -mllopt -print-vplan -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK-DAG: [[CONDITION:v[0-9]+]] = fcmp
// CHECK-DAG: [[QUOTIENT:v[0-9]+]] = fdiv
// CHECK: compute [[QUOTIENT]] only if some lane has [[CONDITION]]
// CHECK: remark: vectorized loop
void compress_peaks(float *restrict out, const float *in, long count) {
    for (long i = 0; i < count; i++) {
        float x = in[i];
        if (__builtin_expect(x > 9, 0)) x = __builtin_sqrtf(x) / (x + 3);
        out[i] = x;
    }
}
