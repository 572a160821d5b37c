// decision: sse2 avx2 avx512 neon sve Vectorized
// run: argmin_down_i16(sa, n)
long argmin_down_i16(const int16_t *a, long n) {
    long where = -1;
    int16_t least = INT16_MAX;
    for (long i = n - 1; i >= 0; i--) {
        where = a[i] <= least ? i : where;
        least = a[i] <= least ? a[i] : least;
    }
    return where;
}
