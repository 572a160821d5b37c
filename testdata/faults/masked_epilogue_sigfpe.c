// Lanes past the trip count do not compute 0 / 0.
// RUN: llopt cc -mllopt -remarks -mllopt -predicate=on -O2 -march=native %s -o x -lm 2>&1 | grep 'masked.*divide_values' && ./x
#define _GNU_SOURCE
#include <fenv.h>
__attribute__((noinline)) void divide_values(float *restrict out, const float *a, const float *b, int count) {
    for (int i = 0; i < count; i++) out[i] = a[i] / b[i];
}
int main(int argc, char **argv) {
    static float out[128], a[128], b[128];
    for (int i = 0; i < 128; i++) a[i] = 6, b[i] = 2;
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
    divide_values(out, a, b, 100 + argc);
    return out[100] != 3;
}
