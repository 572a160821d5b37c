// A second run sees the versions as unrelated functions, and must not give each its own order of a sum.
// RUN: clang -O2 -S -emit-llvm %s -o - | llopt -o once.ll && grep 'sum\.avx2' once.ll && llopt -reassociate once.ll | llc -relocation-model=pic -filetype=obj -o x.o
// RUN: clang x.o -o x && qemu-x86_64 -cpu qemu64 ./x > old && qemu-x86_64 -cpu Haswell ./x | diff old -
// Naming the pass twice defines the detector once.
// RUN: clang -O2 -S -emit-llvm %s -o - | llopt -passes=multiversion,multiversion,vectorize | llvm-as | llvm-nm - | grep sum.avx2
#include <stdio.h>

__attribute__((noinline)) float sum(const float *a, unsigned *counts, int n) {
    float s = 0;
    for (int i = 0; i < n; i++) counts[i] *= 77 + i;
    for (int i = 0; i < n; i++) s += a[i];
    return s;
}

float a[200];
unsigned counts[200];

int main(void) {
    for (int n = 0; n < 200; n++) {
        a[n] = 1.f / (n + 3);
        printf("%a\n", sum(a, counts, n));
    }
}
