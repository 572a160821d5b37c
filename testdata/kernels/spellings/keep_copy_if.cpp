// decision: sse2 avx2 avx512 neon sve Vectorized
// run: keep_copy_if(fo, fa, n)
#include <algorithm>

extern "C" ptrdiff_t keep_copy_if(float *out, const float *a, size_t n) {
    return std::copy_if(a, a + n, out, [](float x) { return x >= 0; }) - out;
}
