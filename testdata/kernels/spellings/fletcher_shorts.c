// decision: sse2 avx2 avx512 neon sve Vectorized
// run: fletcher_shorts((const uint16_t *)sa, n)
uint32_t fletcher_shorts(const uint16_t *p, size_t n) {
    uint16_t low = 0, high = 0;
    for (; n > 0; n--) high += low += *p++;
    return (uint32_t)high << 16 | low;
}
