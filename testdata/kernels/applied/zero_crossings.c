// Audio: how often the signal changes sign, a cheap measure of pitch.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: zero_crossings(fa, n)
int zero_crossings(const float *signal, int length) {
    int crossings = 0;
    for (int i = 1; i < length; i++)
        if ((signal[i - 1] < 0) != (signal[i] < 0)) crossings++;
    return crossings;
}
