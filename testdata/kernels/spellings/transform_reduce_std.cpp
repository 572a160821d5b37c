// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: transform_reduce_std(fa, fb, n)
#include <numeric>
extern "C" __attribute__((annotate("vectorization"))) float transform_reduce_std(const float *a, const float *b,
                                                                                 size_t n) {
    return std::transform_reduce(a, a + n, b, 0.0f);
}
