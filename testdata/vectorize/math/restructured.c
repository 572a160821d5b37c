// A restructured nest gets inline math functions too, and an element has the same bits on each path through it.
// RUN: llopt cc -O2 -march=x86-64-v3 -fno-math-errno -mllopt -approx-func -mllopt -remarks -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: llvm-nm %t.o | not grep tanh
// RUN: clang %t.o -o %t && qemu-x86_64 -cpu Haswell %t
// CHECK: {{across rows|restructured loop}}{{.*}} in activate]

__attribute__((noinline)) void activate(float *restrict out, const float *restrict in, int row_count, int width) {
    for (int i = 0; i < row_count; i++) {
        float sum = 0;
        for (int j = 0; j < width; j++) sum += in[i * width + j];
        out[i] = __builtin_tanhf(sum);
    }
}

enum { ROWS = 43, WIDTH = 37 };
float in[ROWS * WIDTH], together[ROWS], alone[ROWS];

int main(void) {
    for (int i = 0; i < ROWS * WIDTH; i++) in[i] = (i * 7919 % 101 - 50) / 97.f;
    activate(together, in, ROWS, WIDTH);
    for (int i = 0; i < ROWS; i++) {
        activate(&alone[i], &in[i * WIDTH], 1, WIDTH);
        if (alone[i] != together[i] || !(alone[i] > -1 && alone[i] < 1)) return 1;
    }
}
