// Statistics: a histogram's running total.
// c: void cumulative_counts(const vector *, vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: cumulative_counts(VECTOR(ia, n), VECTOR(io, n))
#include <numeric>
#include <vector>

extern "C" void cumulative_counts(const std::vector<int> &counts, std::vector<int> &totals) {
    std::partial_sum(counts.begin(), counts.end(), totals.begin());
}
