// decision: sse2 avx2 avx512 neon sve Vectorized
// run: column_sums_int(io, ia, 32, n / 32)
// run: column_sums_int(io, ia, n, 1 & (n > 0))
void column_sums_int(int *out, const int *matrix, size_t rows, size_t columns) {
    for (size_t c = 0; c < columns; c++) {
        int sum = 0;
        for (size_t r = 0; r < rows; r++) sum += matrix[r * columns + c];
        out[c] = sum;
    }
}
