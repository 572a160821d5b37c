// decision: sse2 avx2 neon sve Recurrence; avx512 Vectorized
// run: gcd_pairs((uint32_t *)io, ua, (uint32_t *)ia, n / 8)
void gcd_pairs(uint32_t *out, const uint32_t *a, const uint32_t *b, int n) {
    for (int i = 0; i < n; i++) {
        uint32_t x = a[i], y = b[i];
        while (y) {
            uint32_t rest = x % y;
            x = y, y = rest;
        }
        out[i] = x;
    }
}
