// Machine learning: expands 4-bit weights.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: unpack_nibbles(fo, ba, n, 0.25f)
void unpack_nibbles(float *out, const uint8_t *packed, int count, float scale) {
    for (int i = 0; i < count; i++) {
        int q = i % 2 ? packed[i / 2] >> 4 : packed[i / 2] & 15;
        out[i] = (q - 8) * scale;
    }
}
