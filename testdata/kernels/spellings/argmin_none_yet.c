// decision: sse2 avx2 avx512 neon sve Vectorized
// run: argmin_none_yet(da, n)
int argmin_none_yet(const double *a, int n) {
    int best = -1;
    double least = 0;
    for (int i = 0; i < n; i++)
        if (best < 0 || a[i] < least) least = a[i], best = i;
    return best;
}
