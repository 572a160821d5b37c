// An ordered sum along each row.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: multiply_matrix_vector(fo, fa, fb, (int)sqrt(n), (int)sqrt(n))
void multiply_matrix_vector(float *product, const float *matrix, const float *vector, int row_count, int column_count) {
    for (int i = 0; i < row_count; i++) {
        float sum = 0;
        for (int j = 0; j < column_count; j++) sum += matrix[i * column_count + j] * vector[j];
        product[i] = sum;
    }
}
