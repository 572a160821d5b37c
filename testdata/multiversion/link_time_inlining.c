// Inlined into a version at link time, a callee that may be reassociated would be vectorized with that version's VF.
// RUN: qemu-x86_64 --version && compare() { clang-22 -O2 $1 -ffast-math -DCALLEE -c %s -o callee.o && llopt cc -O2 $1 -static -fuse-ld=lld %s callee.o -o x && \
// RUN:   nm x | grep caller.avx2 && qemu-x86_64 -cpu qemu64 ./x > old && qemu-x86_64 -cpu Haswell ./x 2>/dev/null | diff old -; } && \
// RUN:   compare -flto && compare -flto=thin
// A callee that is known to round alike everywhere may still be inlined.
// RUN: clang -O2 -fno-inline-functions -S -emit-llvm %s -o - | sed -E "s/ noinline//" | llopt | FileCheck %s
// CHECK-LABEL: define {{.*}} @caller.avx2(
// CHECK: call {{.*}} @halve({{[^)]*}}){{$}}
// CHECK: call {{.*}} @sum({{.*}}) noinline
#include <stdio.h>

#ifdef CALLEE
float sum(const float *a, int n) {
    float s = 0;
    for (int i = 0; i < n; i++) s += a[i];
    return s;
}
#else
float sum(const float *a, int n);
int halve(int n) { return n * .5f; }

__attribute__((noinline)) float caller(const float *a, unsigned *counts, int n) {
    for (int i = 0; i < n; i++) counts[i] *= 77 + i;
    return sum(a, halve(n));
}

float a[500];
unsigned counts[500];

int main(void) {
    for (volatile int n = 0; n < 500; n++) {
        a[n] = 1.f / (n + 3);
        printf("%a\n", caller(a, counts, n));
    }
    return counts[7];
}
#endif
