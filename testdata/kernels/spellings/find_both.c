// setup: if (at < n) ia[at] = 1, ib[at] = 5000;
// decision: sse2 avx2 Unprofitable; avx512 Vectorized; neon sve EarlyExit
// run: find_both(ia, ib, n)
int find_both(const int *a, const int *b, int n) {
    for (int i = 0; i < n; i++)
        if (a[i] > 0 && b[i] > 2000) return i;
    return -1;
}
