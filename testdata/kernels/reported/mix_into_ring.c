// Adds samples to a delay line, whose position wraps.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: mix_into_ring(fo, n / 3 + 1, n / 5, fa, n)
size_t mix_into_ring(float *ring, size_t size, size_t position, const float *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ring[position] += samples[i];
        if (++position == size) position = 0;
    }
    return position;
}
