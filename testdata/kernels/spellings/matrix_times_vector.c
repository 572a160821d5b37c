// decision: sse2 avx2 avx512 neon sve Vectorized
// run: matrix_times_vector(fo, fa, fb, n / 32, 32)
void matrix_times_vector(float *out, const float *matrix, const float *x, int rows, int columns) {
    for (int r = 0; r < rows; r++) {
        float sum = 0;
        for (int c = 0; c < columns; c++) sum += matrix[r * columns + c] * x[c];
        out[r] = sum;
    }
}
