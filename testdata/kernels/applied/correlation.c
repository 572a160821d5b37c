// Statistics: Pearson's coefficient in one pass.
// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: correlation(da, db, n)
__attribute__((annotate("vectorization")))
double correlation(const double *x, const double *y, int n) {
    double sx = 0, sy = 0, sxx = 0, syy = 0, sxy = 0;
    for (int i = 0; i < n; i++) {
        sx += x[i];
        sy += y[i];
        sxx += x[i] * x[i];
        syy += y[i] * y[i];
        sxy += x[i] * y[i];
    }
    if (n < 3) return 0;
    return (n * sxy - sx * sy) / __builtin_sqrt((n * sxx - sx * sx) * (n * syy - sy * sy));
}
