// decision: sse2 avx2 avx512 neon sve Vectorized
// run: largest_magnitude(fa, n)
float largest_magnitude(const float *a, size_t n) {
    float best = 0;
    for (size_t i = 0; i < n; i++)
        if (__builtin_fabsf(a[i]) > __builtin_fabsf(best)) best = a[i];
    return best;
}
