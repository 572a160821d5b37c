// In a build, LLVM does not unroll the original loop, which is left with short runs and overlapping arrays.
//
// RUN: llopt clang-22 -O3 -march=x86-64-v3 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s
// RUN: clang-22 -O3 -march=x86-64-v3 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s --check-prefix=CLANG

// CHECK: store <8 x i32>
// CHECK-NOT: epil
// CLANG: epil
void sum_prefixes(int *out, const int *in, long n) {
    int sum = 0;
    for (long i = 0; i < n; i++) out[i] = sum += in[i];
}
