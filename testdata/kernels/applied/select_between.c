// Databases: the row numbers for WHERE x BETWEEN low AND high.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: select_between((uint32_t *)io, ia, n, -200, 400)
uint32_t select_between(uint32_t *rows, const int32_t *column, uint32_t count, int32_t low, int32_t high) {
    uint32_t found = 0;
    for (uint32_t row = 0; row < count; row++)
        if (column[row] >= low && column[row] <= high) rows[found++] = row;
    return found;
}
