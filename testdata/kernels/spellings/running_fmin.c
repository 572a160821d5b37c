// decision: sse2 avx2 avx512 neon sve Vectorized
// run: running_fmin(dout, da, n)
void running_fmin(double *out, const double *a, size_t n) {
    double low = 1;
    for (size_t i = 0; i < n; i++) out[i] = low = low < a[i] ? low : a[i];
}
