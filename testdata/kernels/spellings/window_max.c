// decision: sse2 avx2 avx512 neon sve Vectorized
// run: window_max(fo, fa, n, 9)
void window_max(float *o, const float *a, int n, int w) {
    for (int i = 0; i + w <= n; i++) {
        float m = a[i];
        for (int j = i + 1; j < i + w; j++)
            if (a[j] > m) m = a[j];
        o[i] = m;
    }
}
