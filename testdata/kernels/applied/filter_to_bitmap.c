// Databases: packs the results of a comparison into bits.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: filter_to_bitmap(bo, ia, n, 100)
void filter_to_bitmap(uint8_t *bits, const int32_t *values, size_t count, int32_t limit) {
    for (size_t i = 0; i < count / 8; i++) {
        uint8_t byte = 0;
        for (int bit = 0; bit < 8; bit++) byte |= (values[8 * i + bit] < limit) << bit;
        bits[i] = byte;
    }
}
