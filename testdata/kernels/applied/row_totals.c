// Statistics: the total of each row of a table.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: row_totals(io, ia, n / 128, 128)
void row_totals(int32_t *restrict totals, const int32_t *table, size_t rows, size_t columns) {
    for (size_t row = 0; row < rows; row++) {
        int32_t total = 0;
        for (size_t column = 0; column < columns; column++) total += table[row * columns + column];
        totals[row] = total;
    }
}
