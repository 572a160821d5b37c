// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: dot_with_increments(n, fa, 1, fb, 1)
__attribute__((annotate("vectorization"))) float dot_with_increments(int n, const float *x, int incx, const float *y,
                                                                     int incy) {
    float s = 0;
    for (int i = 0; i < n; i++) s += x[i * incx] * y[i * incy];
    return s;
}
