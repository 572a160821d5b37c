// decision: sse2 avx2 avx512 neon sve Vectorized
// run: fir_unsigned(fo, fa, fb, n < 16 ? 0 : n - 15, 16)
void fir_unsigned(float *out, const float *x, const float *taps, unsigned n, unsigned width) {
    for (unsigned i = 0; i < n; i++) {
        float sum = 0;
        for (unsigned k = 0; k < width; k++) sum += x[i + k] * taps[k];
        out[i] = sum;
    }
}
