// Machine learning: the margin between the two best scores.
// decision: sse2 avx2 neon sve Unprofitable; avx512 Vectorized
// run: runner_up(ia, n)
int runner_up(const int *scores, size_t count) {
    int best = -100000, second = -100000;
    for (size_t i = 0; i < count; i++) {
        if (scores[i] > best) {
            second = best;
            best = scores[i];
        } else if (scores[i] > second) {
            second = scores[i];
        }
    }
    return best - second;
}
