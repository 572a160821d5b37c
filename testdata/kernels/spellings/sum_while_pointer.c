// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: sum_while_pointer(fa, n)
__attribute__((annotate("vectorization")))
float sum_while_pointer(const float *p, unsigned n) {
    float sum = 0;
    while (n--) sum += *p++;
    return sum;
}
