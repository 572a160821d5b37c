// decision: sse2 avx2 avx512 neon sve Vectorized
// run: peak_hold(fo, fa, n)
void peak_hold(float *out, const float *a, int n) {
    float peak = -1;
    for (int i = 0; i < n; i++) out[i] = peak = a[i] > peak ? a[i] : peak;
}
