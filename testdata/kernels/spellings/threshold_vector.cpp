// c: void threshold_vector(vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: threshold_vector(VECTOR(ba, n))
#include <vector>
extern "C" void threshold_vector(std::vector<uint8_t> &v) {
    for (size_t i = 0; i < v.size(); i++) v[i] = v[i] > 127 ? 255 : 0;
}
