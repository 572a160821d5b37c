// Scales floats, rounds them with lrintf, and clamps them to 8 bits.
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: round_to_pixels(bo, fb, 300, n)
#include <math.h>
void round_to_pixels(uint8_t *restrict pixel, const float *restrict level, float gain, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int rounded = lrintf(level[i] * gain);
        pixel[i] = rounded < 0 ? 0 : rounded > 255 ? 255 : rounded;
    }
}
