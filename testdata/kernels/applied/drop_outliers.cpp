// Statistics: removes the values beyond a limit.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: drop_outliers(fo, n, 0.9f)
#include <algorithm>
#include <cmath>

extern "C" ptrdiff_t drop_outliers(float *values, size_t count, float limit) {
    return std::remove_if(values, values + count, [=](float x) { return std::abs(x) > limit; }) - values;
}
