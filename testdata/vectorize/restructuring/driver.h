// Compares each DEFINE_KERNEL with an unoptimized copy of itself, over sizes, parameters and distances between the arrays.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// A kernel reads or writes the arrays a, b and c. What n, m and k mean is its own choice.
#define PARAMETERS(type) type *a, type *b, type *c, int n, int m, int k
typedef long kernel(PARAMETERS(void));

static int kernel_count;
static struct { const char *name; kernel *optimized, *reference; int size, is_float; } kernels[32];

#define DEFINE_KERNEL(function, type, ...) \
    __attribute__((noinline)) long function(PARAMETERS(type)) { __VA_ARGS__ return 0; } \
    __attribute__((noinline, optnone)) static long reference_##function(PARAMETERS(type)) { __VA_ARGS__ return 0; } \
    __attribute__((constructor, optnone, noinline)) static void register_##function(void) { \
        kernels[kernel_count++] = (typeof(*kernels)){#function, (kernel *)function, (kernel *)reference_##function, sizeof(type), (type)0.5 != 0}; \
    }

enum { ARRAY_LENGTH = 1200, MARGIN = 100, MEMORY_LENGTH = 3 * ARRAY_LENGTH + 2 * MARGIN };
static _Alignas(8) char initial[8 * MEMORY_LENGTH], actual[8 * MEMORY_LENGTH], expected[8 * MEMORY_LENGTH];

__attribute__((optnone, noinline)) static void fill_initial(int size, int is_float) {
    uint32_t state = 1;
    for (int i = 0; i < MEMORY_LENGTH; i++) {
        uint64_t bits = (state = state * 1664525 + 1013904223) >> 8;
        if (!is_float) memcpy(initial + i * size, &bits, size);
        else if (size == 4) ((float *)initial)[i] = bits / 16777216.0f - 0.25f;
        else ((double *)initial)[i] = bits / 16777215.0 - 0.25;
    }
}

// b_offset is the distance from a to b, in elements.
__attribute__((optnone, noinline)) static long run_kernel(kernel *function, char *memory, int size, int b_offset, int n, int m, int k) {
    char *a = memcpy(memory, initial, MEMORY_LENGTH * size) + MARGIN * size;
    return function(a, a + b_offset * size, a + 2 * ARRAY_LENGTH * size, n, m, k);
}

// cases has rows of n, m and k.
__attribute__((optnone, noinline)) static int compare_kernels(const int cases[][3], int case_count) {
    static const int B_OFFSETS[] = {ARRAY_LENGTH, 0, 1, -3, 40};
    int failure_count = 0;
    for (int i = 0; i < kernel_count; i++) {
        int size = kernels[i].size;
        fill_initial(size, kernels[i].is_float);
        for (int trial = 0; trial < 5 * case_count; trial++) {
            int b_offset = B_OFFSETS[trial % 5], n = cases[trial / 5][0], m = cases[trial / 5][1], k = cases[trial / 5][2];
            if (run_kernel(kernels[i].optimized, actual, size, b_offset, n, m, k) != run_kernel(kernels[i].reference, expected, size, b_offset, n, m, k) ||
                memcmp(actual, expected, MEMORY_LENGTH * size))
                failure_count++, printf("%s differs for n=%d m=%d k=%d b_offset=%d\n", kernels[i].name, n, m, k, b_offset);
        }
    }
    return failure_count != 0;
}
