// Statistics: the mean.
// float: reorder
// c: double mean_of(const vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: mean_of(VECTOR(da, n))
#include <numeric>
#include <vector>

extern "C" __attribute__((annotate("vectorization")))
double mean_of(const std::vector<double> &values) {
    return values.empty() ? 0 : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}
