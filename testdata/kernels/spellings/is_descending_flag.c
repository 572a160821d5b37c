// setup: for (size_t i = 0; i < n; i++) da[i] = -1.0 * i; if (at < n) da[at] = 1;
// decision: sse2 avx2 avx512 Vectorized; neon sve EarlyExit
// run: is_descending_flag(da, n)
bool is_descending_flag(const double *a, size_t n) {
    bool sorted = true;
    for (size_t i = 1; sorted && i < n; i++) sorted = a[i] <= a[i - 1];
    return sorted;
}
