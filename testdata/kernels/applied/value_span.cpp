// Statistics: the range of a sample.
// c: int value_span(const vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: value_span(VECTOR(ia, n))
#include <algorithm>
#include <vector>

extern "C" int value_span(const std::vector<int> &sample) {
    if (sample.empty()) return 0;
    auto [low, high] = std::minmax_element(sample.begin(), sample.end());
    return *high - *low;
}
