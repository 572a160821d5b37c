// Runs kernels over two-dimensional arrays against an unoptimized copy, with all arrays in one buffer.
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define PARAMETERS uint8_t *out, uint8_t *second, ptrdiff_t out_stride, uint8_t *in, ptrdiff_t in_stride, int width, int height
typedef void Kernel(PARAMETERS);

// The second definition is the reference, which llopt leaves alone.
#define DEFINE_KERNEL(name, ...)                                     \
    __attribute__((noinline)) void name(PARAMETERS) { __VA_ARGS__; } \
    __attribute__((optnone)) void name##_reference(PARAMETERS) { __VA_ARGS__; }
#define CHECK_KERNEL(name, min_width, max_width) count_failures(#name, name, name##_reference, min_width, max_width)

enum { BYTES = 16384, MAX_HEIGHT = 18, TRIAL_COUNT = 12000 };

__attribute__((optnone)) static int draw_between(int low, int high) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return low + (state >> 33) % (high - low + 1);
}

// Returns a stride of either sign: 0, too small for a row, just enough for one or two, or ample.
__attribute__((optnone)) static int draw_stride(int width) {
    int strides[] = {draw_between(0, 3), draw_between(0, 70), width + draw_between(-1, 1), 2 * width + draw_between(-1, 1), 16 * draw_between(1, 4), 64};
    return strides[draw_between(0, 5)] * (draw_between(0, 2) ? 1 : -1);
}

// Returns the distance of two arrays: in place, side by side, some rows apart, anywhere near, or disjoint.
__attribute__((optnone)) static int draw_distance(int width, int stride, int disjoint) {
    int error = draw_between(0, 1) * draw_between(-1, 1);
    int distances[] = {error, width + error, stride - width + error, stride * draw_between(1, 4) + error, draw_between(0, 300)};
    return draw_between(0, 2) ? distances[draw_between(0, 4)] * (draw_between(0, 1) ? 1 : -1) : disjoint;
}

__attribute__((optnone)) static int count_failures(const char *name, Kernel *kernel, Kernel *reference, int min_width, int max_width) {
    static uint8_t initial[BYTES], expected[BYTES], actual[BYTES];
    for (int i = 0; i < BYTES; i++) initial[i] = draw_between(0, 255);
    for (int trial = 0; trial < TRIAL_COUNT; trial++) {
        int width = draw_between(min_width, max_width), height = draw_between(0, MAX_HEIGHT);
        int out_stride = draw_stride(width), in_stride = draw_between(0, 2) ? out_stride : draw_stride(width);
        int out = BYTES / 2, second = out + draw_distance(width, out_stride, 4096), in = out + draw_distance(width, in_stride, -4096);
        memcpy(expected, initial, BYTES);
        memcpy(actual, initial, BYTES);
        reference(expected + out, expected + second, out_stride, expected + in, in_stride, width, height);
        kernel(actual + out, actual + second, out_stride, actual + in, in_stride, width, height);
        if (memcmp(expected, actual, BYTES) != 0) {
            printf("%s differs for width %d, height %d, out_stride %d, in_stride %d, second at %d and in at %d\n", name, width, height, out_stride, in_stride, second - out, in - out);
            return 1;
        }
    }
    return 0;
}
