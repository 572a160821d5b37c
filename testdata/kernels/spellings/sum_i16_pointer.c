// decision: sse2 avx2 avx512 neon sve Vectorized
// run: sum_i16_pointer(sa, sa + n)
long sum_i16_pointer(const int16_t *p, const int16_t *end) {
    long sum = 0;
    for (; p != end; ++p) sum += *p;
    return sum;
}
