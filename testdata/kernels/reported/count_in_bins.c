// Counts samples in bins of equal width. Those outside the range go to the first or the last bin.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: count_in_bins(io, sa, n, -20000, 20000, 8)
void count_in_bins(int *counts, const int16_t *samples, size_t count, float low, float high, int bin_count) {
    for (size_t i = 0; i < count; i++) {
        int bin = (samples[i] - low) / (high - low) * bin_count;
        bin = bin < 0 ? 0 : bin;
        counts[bin < bin_count ? bin : bin_count - 1]++;
    }
}
