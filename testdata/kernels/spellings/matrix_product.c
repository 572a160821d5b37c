// decision: sse2 avx2 avx512 neon sve Restructured
// run: matrix_product(fo, fa, fb, (int)sqrt(n))
void matrix_product(float *restrict c, const float *a, const float *b, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float s = 0;
            for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
            c[i * n + j] = s;
        }
}
