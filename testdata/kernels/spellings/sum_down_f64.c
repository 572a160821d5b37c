// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: sum_down_f64(da, n)
__attribute__((annotate("vectorization")))
double sum_down_f64(const double *a, long n) {
    double sum = 0;
    for (long i = n - 1; i >= 0; i--) sum += a[i];
    return sum;
}
