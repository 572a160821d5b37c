// Statistics: the sum over a sliding window.
// c: void moving_sum(const vector *, vector *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: moving_sum(VECTOR(ia, n), VECTOR(io, n), 5)
#include <vector>

extern "C" void moving_sum(const std::vector<int> &in, std::vector<int> &out, size_t window) {
    int sum = 0;
    for (size_t i = 0; i < in.size(); i++) {
        sum += in[i];
        if (i >= window) sum -= in[i - window];
        out[i] = sum;
    }
}
