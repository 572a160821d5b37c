// decision: sse2 avx2 avx512 neon sve Vectorized
// run: window_sum(fo, fa, n, 4)
void window_sum(float *o, const float *a, int n, int r) {
    for (int i = r; i < n - r; i++) {
        float s = 0;
        for (int j = i - r; j <= i + r; j++) s += a[j];
        o[i] = s;
    }
}
