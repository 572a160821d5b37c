// Compares each KERNEL with its reference: the result and all of memory, for each kind of data, stride,
// trip count and distance between the arrays. A kernel may access RADIUS bytes on either side of a pointer.
#include "kernel.h"
#include <stdio.h>
#include <string.h>

#define LENGTH(array) (int)(sizeof(array) / sizeof *(array))

extern Kernel __start_kernels[], __stop_kernels[];

enum { RADIUS = 1024, BYTES = 6 * RADIUS, DISJOINT = 1000 };
enum { RANDOM, EXTREME, SMALL, ONE_OUTLIER, DATA_KINDS };

static const int strides[] = {20, -20, 16, -16, 8, -8, 7, -7, 4, 3, -3, 1, 0};
static const int trip_counts[] = {0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 64, 67};
// The elements from `out` to `in`, or from `out` to `second`.
static const int distances[] = {0, 1, -1, 2, -2, 3, -3, 4, -4, 7, -7, 15, -15, 16, -16, 20, -20, 63, -63};

static _Alignas(64) unsigned char initial[BYTES], actual[BYTES], expected[BYTES];

static uint64_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 32;
}

static void fill_initial(int kind, int element_size) {
    uint64_t sign = 1ull << (8 * element_size - 1), extremes[] = {0, 1, -1, -2, sign, sign - 1, sign + 1};
    for (int offset = 0; offset < BYTES; offset += element_size) {
        uint64_t value = next_random();
        value = kind == RANDOM ? value << 32 | next_random() : kind == EXTREME ? extremes[value % LENGTH(extremes)] : value % 601 - 300;
        if (kind == ONE_OUTLIER && offset / element_size % 16 == 13) value = next_random() >> next_random() % 20;
        memcpy(initial + offset, &value, element_size);
    }
}

static int is_correct(const Kernel *kernel, int second_distance, int in_distance, int stride, int n) {
    int out = RADIUS + RADIUS / 4;
    int second = second_distance == DISJOINT ? 3 * RADIUS : out + second_distance * kernel->out_size;
    int in = in_distance == DISJOINT ? 5 * RADIUS - RADIUS / 4 : out + in_distance * kernel->in_size;
    memcpy(actual, initial, BYTES);
    memcpy(expected, initial, BYTES);
    long result = kernel->function(actual + out, actual + second, actual + in, stride, n);
    if (result == kernel->reference(expected + out, expected + second, expected + in, stride, n) && memcmp(actual, expected, BYTES) == 0) return 1;
    printf("%s is wrong with second at %d, in at %d, stride %d and n %d\n", kernel->name, second_distance, in_distance, stride, n);
    return 0;
}

static int is_always_correct(const Kernel *kernel) {
    for (int kind = 0; kind < DATA_KINDS; kind++) {
        fill_initial(kind, kernel->in_size);
        for (int i = 0; i < LENGTH(trip_counts); i++)
            if (!is_correct(kernel, DISJOINT, DISJOINT, strides[(i + kind) % LENGTH(strides)], trip_counts[i])) return 0;
    }
    fill_initial(RANDOM, kernel->in_size);
    for (int i = 0; i < LENGTH(strides); i++)
        for (int j = 0; j < LENGTH(distances); j++) {
            int n = trip_counts[LENGTH(trip_counts) - 1 - i % 6];
            if (!is_correct(kernel, distances[j], DISJOINT, strides[i], n)) return 0;
            if (kernel->may_alias && !is_correct(kernel, DISJOINT, distances[j], strides[i], n)) return 0;
        }
    return 1;
}

int main(void) {
#ifdef NEEDS_AVX2
    if (!__builtin_cpu_supports("avx2")) return 0;
#endif
    int failure_count = 0;
    for (const Kernel *kernel = __start_kernels; kernel < __stop_kernels; kernel++) failure_count += !is_always_correct(kernel);
    return failure_count != 0;
}
