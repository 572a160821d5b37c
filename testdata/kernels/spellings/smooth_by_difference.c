// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: smooth_by_difference(dout, da, 0.125, n)
__attribute__((annotate("vectorization")))
void smooth_by_difference(double *out, const double *in, double rate, int n) {
    double level = 0;
    while (n-- > 0) {
        level += rate * (*in++ - level);
        *out++ = level;
    }
}
