// KERNEL defines a nest, and an unoptimized copy as its reference. main compares the two on each shape of the matrices.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void kernel_function(long m, long n, long p, long stride, double *c, double *a, double *b);
static struct { const char *name_text; kernel_function *candidate, *reference; } kernels[32];
static int kernel_count;

#define KERNEL(name, ...) \
    void name(long m, long n, long p, long stride, double *c, double *a, double *b) { __VA_ARGS__ } \
    __attribute__((optnone)) static void reference_##name(long m, long n, long p, long stride, double *c, double *a, double *b) { __VA_ARGS__ } \
    __attribute__((constructor, optnone)) static void register_##name(void) { \
        kernels[kernel_count].name_text = #name, kernels[kernel_count].candidate = name, kernels[kernel_count++].reference = reference_##name; \
    }
#define FOR(i, first, end) for (long i = first; i < end; i++)
#define AT(matrix, row, column) matrix[(row) * stride + (column)]

enum { MAX_ROWS = 272, ELEMENT_COUNT = MAX_ROWS * MAX_ROWS };
static double initial[3 * ELEMENT_COUNT], expected[3 * ELEMENT_COUNT], actual[3 * ELEMENT_COUNT];

__attribute__((optnone)) int main(void) {
    // m, n, p, the stride, and the distance from each matrix to the next. 200 rows and a depth of 260 pass the cache tiles.
    static const long shapes[][5] = {
        {3, 3, 3, 3, 16}, {9, 9, 9, 9, 100}, {7, 8, 13, 13, 200}, {13, 17, 11, 20, 400}, {35, 35, 35, 35, 1300}, {1, 67, 9, 67, 4500},
        {200, 9, 3, 200, ELEMENT_COUNT}, {7, 10, 260, 260, ELEMENT_COUNT}, {262, 9, 4, 262, ELEMENT_COUNT},
        {20, 20, 20, 19, 500}, {20, 20, 20, 20, 399}, {20, 20, 20, 20, 1}, {20, 20, 20, 20, 0}, // rows or matrices overlap
    };
    FOR(i, 0, 3 * ELEMENT_COUNT) initial[i] = rand() / (double)RAND_MAX - 0.5;
    FOR(k, 0, kernel_count) FOR(s, 0, (long)(sizeof shapes / sizeof *shapes)) {
        const long *shape = shapes[s], distance = shape[4];
        size_t bytes = sizeof(double) * (distance > 1000 ? 3 * ELEMENT_COUNT : 4000);
        memcpy(expected, initial, bytes), memcpy(actual, initial, bytes);
        kernels[k].reference(shape[0], shape[1], shape[2], shape[3], expected, expected + distance, expected + 2 * distance);
        kernels[k].candidate(shape[0], shape[1], shape[2], shape[3], actual, actual + distance, actual + 2 * distance);
        if (memcmp(expected, actual, bytes) == 0) continue;
        FOR(i, 0, (long)(bytes / sizeof(double)))
            if (memcmp(expected + i, actual + i, sizeof(double)) && !(expected[i] != expected[i] && actual[i] != actual[i]))
                return printf("%s, shape %ld: element %ld is %a, expected %a\n", kernels[k].name_text, s, i, actual[i], expected[i]), 1;
    }
}
