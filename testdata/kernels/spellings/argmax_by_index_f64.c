// decision: sse2 avx2 avx512 neon sve Vectorized
// run: argmax_by_index_f64(da, n)
int argmax_by_index_f64(const double *a, int n) {
    int best = 0;
    for (int i = 1; i < n; i++)
        if (a[i] > a[best]) best = i;
    return best;
}
