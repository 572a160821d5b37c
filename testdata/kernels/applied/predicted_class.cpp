// Machine learning: the index of the highest score.
// c: size_t predicted_class(const vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: predicted_class(VECTOR(fa, n))
#include <algorithm>
#include <vector>

extern "C" size_t predicted_class(const std::vector<float> &logits) {
    return std::distance(logits.begin(), std::max_element(logits.begin(), logits.end()));
}
