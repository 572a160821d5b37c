// One row of a local alignment with affine gap costs. Returns its best score.
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: update_alignment_row(io, ia, ib, n, 11, 1)
static int get_maximum(int a, int b) { return a > b ? a : b; }
int update_alignment_row(int *restrict row, const int *previous_row, const int *similarity, size_t count, int opening, int extension) {
    int gap = 0, score = 0, best = 0;
    for (size_t k = 1; k < count; k++) {
        gap = get_maximum(gap - extension, score - opening);
        row[k] = score = get_maximum(get_maximum(previous_row[k - 1] + similarity[k], 0), gap);
        best = get_maximum(best, score);
    }
    return best;
}
