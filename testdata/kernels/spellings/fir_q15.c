// decision: sse2 avx2 avx512 neon sve Vectorized
// run: fir_q15((int16_t *)io, sa, sb, n < 16 ? 0 : n - 15, 16)
void fir_q15(int16_t *out, const int16_t *x, const int16_t *taps, int n, int width) {
    for (int i = 0; i < n; i++) {
        uint32_t sum = 0;
        for (int k = 0; k < width; k++) sum += x[i + k] * taps[k];
        out[i] = sum >> 15;
    }
}
