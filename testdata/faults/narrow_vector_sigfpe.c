// A vector of two floats is computed in a register of four, whose other lanes must raise no exception.
// RUN: clang-22 -O1 -S -emit-llvm %s -o in.ll
// RUN: llopt -remarks -vector-width=2 in.ll -o out.ll 2>&1 | grep 'vectorized loop.*VF 2'
// RUN: clang-22 -O2 -Xclang -disable-llvm-passes out.ll -o x -lm && ./x
#define _GNU_SOURCE
#include <fenv.h>
#include <math.h>

__attribute__((noinline)) void scale(float *a, float *restrict b, long n, float factor) {
    for (long i = 0; i < n; i++) {
        a[i] = -b[n - 1 - i] * factor;
        b[n - 1 - i] = a[i - 2];
    }
}

int main(void) {
    static float a[102], b[100];
    volatile float factor = INFINITY;
    for (int i = 0; i < 100; i++) b[i] = 1 + i;
    feenableexcept(FE_INVALID);
    scale(a + 2, b, 100, factor);
    return a[101] != -INFINITY;
}
