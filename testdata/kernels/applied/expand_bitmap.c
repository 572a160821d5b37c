// Databases: a validity bitmap as one byte for each row.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: expand_bitmap(bo, ba, n)
void expand_bitmap(uint8_t *valid, const uint8_t *bitmap, size_t rows) {
    for (size_t row = 0; row < rows; row++) valid[row] = bitmap[row >> 3] >> (row & 7) & 1;
}
