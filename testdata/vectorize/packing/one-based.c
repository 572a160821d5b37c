// A program may point before an array to index it from 1. Element 0 is then unreadable, and only a condition keeps it from the load.
// RUN: clang -O1 -S -emit-llvm %s -o - | llopt -verify-each -remarks -vector-width=8 -o %t.ll 2>&1 | FileCheck %s
// RUN: clang %t.ll -o %t && %t
#include <sys/mman.h>

// CHECK: add_previous, {{.*}} vectorized {{block|loop \(unrolled}}
__attribute__((noinline)) void add_previous(int *restrict out, const int *a) {
#pragma clang loop unroll(full)
    for (int i = 0; i < 8; i++) out[i] = a[i + 1] > 0 ? a[i] + a[i + 1] : -1;
}

int main(void) {
    char *pages = mmap(0, 2 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *volatile first = (int *)(pages + (1 << 16)), out[8];
    if (pages == MAP_FAILED || mprotect(pages, 1 << 16, PROT_NONE)) return 2;
    first[1] = 5, first[2] = 7;
    add_previous(out, first - 1);
    return out[0] != -1 || out[1] != 5 || out[2] != 12;
}
