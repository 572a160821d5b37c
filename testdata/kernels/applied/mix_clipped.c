// Audio: mixes a second track into the first at a fixed-point gain, and clips.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: mix_clipped((int16_t *)io, sa, sb, 180, n)
void mix_clipped(int16_t *out, const int16_t *dry, const int16_t *wet, int gain, size_t frames) {
    for (size_t i = 0; i < frames; i++) {
        int sample = dry[i] + (wet[i] * gain >> 8);
        if (sample > INT16_MAX) sample = INT16_MAX;
        else if (sample < INT16_MIN) sample = INT16_MIN;
        out[i] = sample;
    }
}
