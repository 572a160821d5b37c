// setup: if (at < n) fa[n - 1 - at] = 3;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: find_last_f32(fa, n, 2)
int find_last_f32(const float *a, int n, float limit) {
    for (int i = n - 1; i >= 0; --i)
        if (a[i] > limit) return i;
    return -1;
}
