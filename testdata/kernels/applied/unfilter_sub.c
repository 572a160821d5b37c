// Images: undoes PNG's Sub filter on a row of grey pixels.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: unfilter_sub(bo, n)
void unfilter_sub(uint8_t *row, size_t width) {
    for (size_t x = 1; x < width; x++) row[x] += row[x - 1];
}
