// A pragma lets LLVM reassociate with the VF of each version. Before loop rotation, it is on an unconditional branch.
// RUN: clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - | llopt | grep -o '^define.*avx2' | FileCheck %s --implicit-check-not=with_pragma
// CHECK: @without_pragma.avx2
#define SCALE for (int i = 0; i < n; i++) counts[i] *= 3 + i

float with_pragma(const float *a, unsigned *counts, int n) {
    float sum = 0;
    SCALE;
#pragma clang loop vectorize(enable)
    for (int i = 0; i < n; i++) sum += *(volatile float *)a > 0 ? a[i] : 1;
    return sum;
}

void without_pragma(unsigned *counts, int n) { SCALE; }
