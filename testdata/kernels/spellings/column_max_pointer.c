// decision: sse2 avx2 avx512 neon sve Vectorized
// run: column_max_pointer(io, ia, 24, n / 24)
void column_max_pointer(int *out, const int *matrix, int rows, int columns) {
    for (int c = 0; c < columns; c++) {
        const int *p = matrix + c;
        int most = INT32_MIN;
        for (int r = rows; r > 0; r--, p += columns) most = *p > most ? *p : most;
        out[c] = most;
    }
}
