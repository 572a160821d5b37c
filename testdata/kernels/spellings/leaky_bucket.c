// decision: sse2 avx2 Unprofitable; avx512 neon sve Vectorized
// run: leaky_bucket(io, ia, n, 3000)
void leaky_bucket(int *o, const int *a, int n, int cap) {
    int level = 0;
    for (int i = 0; i < n; i++) {
        level += a[i];
        if (level > cap) level = cap;
        if (level < 0) level = 0;
        o[i] = level;
    }
}
