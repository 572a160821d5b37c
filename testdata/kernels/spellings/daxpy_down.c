// decision: sse2 neon Unprofitable; avx2 avx512 sve Vectorized
// run: daxpy_down(dout, da, 1.5, n)
// run: daxpy_down(dout, dout + 1, 0.5, n)
// run: daxpy_down(dout + 2, dout, 0.5, n)
void daxpy_down(double *y, const double *x, double a, size_t n) {
    while (n-- > 0) y[n] = a * x[n] + y[n];
}
