// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: sum_into_pointer(fo, fa, n)
__attribute__((annotate("vectorization")))
void sum_into_pointer(float *restrict total, const float *restrict a, int n) {
    *total = 0;
    for (int i = 0; i < n; i++) *total += a[i];
}
