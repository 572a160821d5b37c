// decision: sse2 avx2 avx512 neon sve Vectorized
// run: gray_from_bgra(bo, ba, n / 4)
void gray_from_bgra(uint8_t *gray, const uint8_t *p, int n) {
    for (uint8_t *end = gray + n; gray < end; p += 4) *gray++ = (p[0] * 29 + p[1] * 150 + p[2] * 77 + 128) / 256;
}
