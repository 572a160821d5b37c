// Machine learning: the distance between two binary codes.
// c: size_t hamming_distance(const vector *, const vector *)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: hamming_distance(VECTOR(ba, n), VECTOR(bb, n))
#include <bitset>
#include <vector>

extern "C" size_t hamming_distance(const std::vector<uint8_t> &a, const std::vector<uint8_t> &b) {
    size_t distance = 0;
    for (size_t i = 0; i < a.size(); i++) distance += std::bitset<8>(a[i] ^ b[i]).count();
    return distance;
}
