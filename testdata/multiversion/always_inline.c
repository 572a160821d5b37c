// A call that must be inlined cannot be marked noinline, so a function with one of unknown rounding has no versions.
// RUN: llopt cc -O2 -S -emit-llvm %s -o - | llvm-as | llvm-nm - | FileCheck %s --implicit-check-not=flattened.avx2
// CHECK: plain.avx2
void external(void);

__attribute__((flatten)) void flattened(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
    external();
}

void plain(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
    external();
}
