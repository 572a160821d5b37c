// Audio: the largest magnitude in a buffer, for a level meter.
// c: float peak_level(const vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: peak_level(VECTOR(fa, n))
#include <algorithm>
#include <cmath>
#include <vector>

extern "C" float peak_level(const std::vector<float> &samples) {
    float peak = 0;
    for (float sample : samples) peak = std::max(peak, std::abs(sample));
    return peak;
}
