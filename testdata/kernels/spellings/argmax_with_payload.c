// decision: sse2 avx2 avx512 neon sve Vectorized
// run: argmax_with_payload(fa, ia, n)
int argmax_with_payload(const float *score, const int *id, int n) {
    float best = -1e30f;
    int winner = -1;
    for (int i = 0; i < n; i++)
        if (score[i] > best) best = score[i], winner = id[i];
    return winner;
}
