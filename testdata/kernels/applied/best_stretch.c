// Statistics: the greatest sum of a stretch of returns.
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: best_stretch(ia, n)
int best_stretch(const int *returns, int count) {
    int best = 0, current = 0;
    for (int i = 0; i < count; i++) {
        current += returns[i];
        if (current < 0) current = 0;
        if (current > best) best = current;
    }
    return best;
}
