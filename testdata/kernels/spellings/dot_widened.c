// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: dot_widened(fa, fb, n)
__attribute__((annotate("vectorization")))
double dot_widened(const float *a, const float *b, int n) {
    double sum = 0;
    for (int i = 0; i != n; ++i) sum = sum + (double)a[i] * b[i];
    return sum;
}
