// A predicate that only ends the work early makes no float operation speculative, so the control register is not read.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each | FileCheck %s

// CHECK-LABEL: define {{.*}} @increment_prefix(
// CHECK-NOT: stmxcsr
// CHECK: fadd <
// CHECK-NOT: stmxcsr
void increment_prefix(float *restrict out, const float *in, unsigned long count, unsigned long padded_count) {
    for (unsigned long i = 0; i < padded_count; i++)
        if (i < count) out[i] = in[i] + 1;
}

// A second branch still skips some.
// CHECK-LABEL: define {{.*}} @divide_prefix(
// CHECK: stmxcsr
void divide_prefix(float *restrict out, const float *numerators, const float *in, unsigned long count, unsigned long padded_count) {
    for (unsigned long i = 0; i < padded_count; i++)
        if (i < count) out[i] = in[i] > 0 ? numerators[i] / in[i] : 0;
}
