// Audio: counts the places where two samples in a row are clipped.
// decision: sse2 neon Unprofitable; avx2 avx512 sve Vectorized
// run: clipped_runs(sa, n)
unsigned clipped_runs(const int16_t *pcm, size_t count) {
    unsigned runs = 0;
    for (size_t i = 1; i < count; i++)
        if (pcm[i] > 20000 && pcm[i - 1] > 20000) runs++;
    return runs;
}
