// decision: sse2 avx2 avx512 neon sve Vectorized
// run: horner_f64(dout, da, n, db, n < 12 ? -1 : 11)
void horner_f64(double *y, const double *x, size_t n, const double *coefficient, int degree) {
    for (size_t i = 0; i < n; i++) {
        double value = 0;
        for (int k = degree; k >= 0; k--) value = value * x[i] + coefficient[k];
        y[i] = value;
    }
}
