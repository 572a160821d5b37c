// decision: sse2 avx2 avx512 neon sve Vectorized
// run: capped_total(ba, n)
int capped_total(const uint8_t *s, int n) {
    int total = 0;
    for (int i = 0; i < n; i++) {
        total += s[i];
        if (total > 100000) total = 100000;
    }
    return total;
}
