// Text: Rabin and Karp's hash of a pattern.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rolling_hash(text, n)
uint32_t rolling_hash(const uint8_t *pattern, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++) hash = (hash * 256 + pattern[i]) % 1000000007;
    return hash;
}
