// decision: sse2 avx2 avx512 neon sve Vectorized
// run: hash_down_u64(ba, n, 1000003)
uint64_t hash_down_u64(const uint8_t *s, size_t n, uint64_t base) {
    uint64_t h = 0;
    while (n) h = s[--n] + base * h;
    return h;
}
