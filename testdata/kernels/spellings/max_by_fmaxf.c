// decision: sse2 avx2 avx512 neon sve Vectorized
// run: max_by_fmaxf(fb, n)
float max_by_fmaxf(const float *a, size_t n) {
    float most = -2;
    for (size_t i = 0; i < n; i++) most = __builtin_fmaxf(most, a[i]);
    return most;
}
