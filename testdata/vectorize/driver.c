// Calls a test's function at many lengths, and prints what it returned and left in memory.
// A test compares that output before and after llopt.
#include <stdio.h>

long f(void *a, void *b, long n);

enum { BYTES = 4096 };
static _Alignas(16) unsigned char arrays[2][BYTES];

int main(void) {
    unsigned seed = 1;
    for (long n = 0; n <= 300; n++) {
        for (int i = 0; i < 2 * BYTES; i++) {
            seed = seed * 1664525 + 1013904223;
            arrays[i / BYTES][i % BYTES] = seed >> 24;
        }
        long result = f(arrays[0], arrays[1], n);
        unsigned hash = 0;
        for (int i = 0; i < 2 * BYTES; i++) hash = hash * 31 + arrays[i / BYTES][i % BYTES];
        printf("n = %ld: %ld, memory %08x\n", n, result, hash);
    }
}
