// setup: memcpy(ib, ia, 4 * n); if (at < n) ib[at] ^= 1;
// decision: sse2 avx2 avx512 sve Vectorized; neon EarlyExit
// run: compare_ints(ia, ib, n)
int compare_ints(const int *a, const int *b, size_t n) {
    for (; n; n--, a++, b++)
        if (*a != *b) return *a < *b ? -1 : 1;
    return 0;
}
