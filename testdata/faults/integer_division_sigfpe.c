// Integers that are divided as floats raise no float exception, whatever the inactive lanes hold.
// RUN: llopt cc -mllopt -remarks -mllopt -vector-width=4 -O2 %s -o x -lm 2>&1 | grep 'vectorized loop.*divide_nonzero' && ./x
// RUN: llopt cc -mllopt -remarks -mllopt -vector-width=4 -O2 -march=native %s -o x -lm 2>&1 | grep 'vectorized loop.*divide_nonzero' && ./x
#define _GNU_SOURCE
#include <fenv.h>
__attribute__((noinline)) void divide_nonzero(int *restrict out, const int *a, const int *b, int count) {
    for (int i = 0; i < count; i++) out[i] = b[i] ? a[i] / b[i] : 0;
}
int main(void) {
    static int out[100], a[100], b[100];
    for (int i = 0; i < 100; i++) a[i] = 6 * i, b[i] = i % 4;
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    divide_nonzero(out, a, b, 100);
    return out[3] != 6;
}
