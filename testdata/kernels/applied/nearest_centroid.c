// Machine learning: assigns each value to the nearest of eight centres.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: nearest_centroid(bo, fa, n, fb, n < 8 ? n : 8)
#include <math.h>
void nearest_centroid(uint8_t *labels, const float *values, size_t count, const float *centres, int k) {
    for (size_t i = 0; i < count; i++) {
        int best = 0;
        float least = INFINITY;
        for (int c = 0; c < k; c++) {
            float d = fabsf(values[i] - centres[c]);
            if (d < least) least = d, best = c;
        }
        labels[i] = best;
    }
}
