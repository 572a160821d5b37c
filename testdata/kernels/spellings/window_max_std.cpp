// decision: sse2 avx2 avx512 neon sve Vectorized
// run: window_max_std(fo, fa, n, 9)
#include <algorithm>
extern "C" void window_max_std(float *o, const float *a, size_t n, size_t w) {
    for (size_t i = 0; i + w <= n; i++) o[i] = *std::max_element(a + i, a + i + w);
}
