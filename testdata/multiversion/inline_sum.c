// The linker may take an inline function from a file that keeps the order of its sum. Every version of a caller must then reach that one.
// RUN: clang++ -O2 -DPLAIN -x c++ -c %s -o plain.o && llopt c++ -O2 -x c++ -c %s -o main.o && nm main.o | grep -c 'avx2' | grep 2
// RUN: clang++ -static plain.o main.o -o x && qemu-x86_64 -cpu qemu64 ./x > old && qemu-x86_64 -cpu Haswell ./x | diff old -
#include <stdio.h>

__attribute__((annotate("vectorization"), noinline)) inline float sum(const float *a, int n) {
    float s = 0;
    for (int i = 0; i < n; i++) s += a[i] * a[i];
    return s;
}

#ifdef PLAIN
auto address = sum;
#else
__attribute__((noinline)) float caller(const float *a, unsigned *counts, int n) {
    for (int i = 0; i < n; i++) counts[i] *= 77 + i;
    return sum(a, n);
}

float a[200];
unsigned counts[200];

int main() {
    for (int n = 0; n < 200; n++) {
        a[n] = 1.f / (n + 3);
        printf("%a\n", caller(a, counts, n));
    }
}
#endif
