// decision: sse2 avx2 avx512 neon sve Vectorized
// run: adler32(ba, n)
uint32_t adler32(const uint8_t *s, size_t n) {
    uint32_t a = 1, b = 0;
    for (size_t i = 0; i < n; i++) {
        a = (a + s[i]) % 65521;
        b = (b + a) % 65521;
    }
    return b << 16 | a;
}
