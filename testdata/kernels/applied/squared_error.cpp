// Images: the sum behind PSNR.
// c: uint64_t squared_error(const vector *, const vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: squared_error(VECTOR(ba, n), VECTOR(bb, n))
#include <vector>

extern "C" uint64_t squared_error(const std::vector<uint8_t> &original, const std::vector<uint8_t> &decoded) {
    uint64_t total = 0;
    for (size_t i = 0; i < original.size(); i++) {
        int difference = original[i] - decoded[i];
        total += difference * difference;
    }
    return total;
}
