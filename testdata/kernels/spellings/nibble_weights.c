// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: nibble_weights(ba, n)
size_t nibble_weights(const uint8_t *s, size_t n) {
    static const uint8_t bits[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    size_t total = 0;
    for (size_t i = 0; i < n; i++) total += bits[s[i] & 15] + bits[s[i] >> 4];
    return total;
}
