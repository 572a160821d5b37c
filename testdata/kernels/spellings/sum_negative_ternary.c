// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: sum_negative_ternary(da, n)
__attribute__((annotate("vectorization")))
double sum_negative_ternary(const double *a, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum -= a[i] < 0 ? a[i] : 0;
    return sum;
}
