// decision: sse2 avx2 avx512 neon sve Vectorized
// run: hash_sdbm((const char *)ba, n)
unsigned hash_sdbm(const char *s, int n) {
    unsigned h = 0;
    for (int i = 0; i < n; i++) h = s[i] + (h << 6) + (h << 16) - h;
    return h;
}
