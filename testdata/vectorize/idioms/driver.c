// Compares each kernel with its reference. The tests of this directory link it.
// RUN: clang -fsyntax-only %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel.h"

enum { MAX_COUNT = 1100, ARRAY_SIZE = 8 * MAX_COUNT + MARGIN };

static u64 random_state = 1;
static u32 generate_random(void) { return (random_state = random_state * 6364136223846793005u + 1442695040888963407u) >> 32; }

static void compare_results(const char *name, kernel_function *candidate, kernel_function *reference, size_t n, int trial) {
    static u64 actual[2][ARRAY_SIZE / 8], expected[2][ARRAY_SIZE / 8];
    // Bytes are random, or all 0 or 1. One trial in eight passes one array twice.
    u64 mask = trial % 4 == 3 ? 0x0101010101010101 : ~0ull;
    size_t size = 8 * n + MARGIN, input = trial % 8 != 5, k = generate_random() % (trial % 2 ? 33 : 300);
    for (int array = 0; array < 2; array++)
        for (size_t i = 0; i < size / 8; i++) actual[array][i] = expected[array][i] = ((u64)generate_random() << 32 | generate_random()) & mask;
    if (candidate(actual[0], actual[input], n, k) != reference(expected[0], expected[input], n, k) || memcmp(actual[0], expected[0], size)) {
        printf("%s differs from its reference for n = %zu, k = %zu in trial %d\n", name, n, k, trial);
        exit(1);
    }
}

static int kernel_count;

void register_kernel(const char *name, kernel_function *candidate, kernel_function *reference) {
    int trial = 0;
    for (size_t n = 0; n <= MAX_COUNT; n += n < 70 ? 1 : 23)
        for (int i = 0; i < 3; i++) compare_results(name, candidate, reference, n, trial++);
    kernel_count++;
}

int main(void) { return kernel_count == 0; }
