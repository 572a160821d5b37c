// decision: sse2 avx2 avx512 neon sve Vectorized
// run: drop_odd_shorts((int16_t *)io, sa, n)
// run: drop_odd_shorts((int16_t *)io, (int16_t *)io, n)
int drop_odd_shorts(int16_t *out, const int16_t *a, int n) {
    int kept = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] & 1) continue;
        out[kept] = a[i];
        kept += 1;
    }
    return kept;
}
