// Replacing the second of LLVM's vector loops must not jump over the first.
// RUN: clang -O2 -S -emit-llvm %s -o - | opt -O2 -S | llopt -remarks -vector-width=4 2>log | clang -w -x ir - -o x && ./x && grep -c store_maximum_and_count log
#include <stdio.h>
__attribute__((noinline)) long store_maximum_and_count(const unsigned *a, const unsigned *b, unsigned *out, int count) {
    long nonzero_count = 0;
    for (int i = 0; i < count; i++) out[i] = a[i] > b[i] ? a[i] : b[i];
    for (int i = 0; i < count; i++) nonzero_count += b[i] != 0;
    return nonzero_count;
}
int main(void) {
    static unsigned a[100], b[100], out[100];
    for (int i = 0; i < 100; i++) a[i] = 5, b[i] = 1;
    long nonzero_count = store_maximum_and_count(a, b, out, 100);
    printf("nonzero_count = %ld, out[0] = %u\n", nonzero_count, out[0]);
    return nonzero_count != 100 || out[0] != 5;
}
