// decision: sse2 avx2 avx512 neon sve Vectorized
// run: range_into_pointers(fa, n, fo, fo + 1)
#include <math.h>
void range_into_pointers(const float *a, size_t n, float *lo, float *hi) {
    *lo = INFINITY;
    *hi = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        if (a[i] < *lo) *lo = a[i];
        if (a[i] > *hi) *hi = a[i];
    }
}
