// LLVM's vector loops and its unrolled epilogue divide the trip count with masks. That they add up is proved, not checked.
// RUN: clang -O2 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -print-vplan -remarks -o %t.ll 2>&1 | FileCheck %s
// CHECK: trip count
// CHECK-NOT: = eq i1
// CHECK: vplan:
// CHECK: it replaces LLVM's vector loop
void add_scaled(float *out, const float *in, float factor, unsigned long count) {
    for (unsigned long i = 0; i < count; i++) out[i] += factor * in[i];
}
