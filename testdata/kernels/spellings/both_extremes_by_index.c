// decision: sse2 avx2 avx512 neon sve Vectorized
// run: both_extremes_by_index(sa, n, io)
void both_extremes_by_index(const int16_t *a, int n, int *out) {
    int low = 0, high = 0;
    for (int i = 1; i < n; i++) {
        if (a[i] < a[low]) low = i;
        if (a[i] > a[high]) high = i;
    }
    out[0] = low, out[1] = high;
}
