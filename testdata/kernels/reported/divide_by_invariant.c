// Divides a column of 64-bit timestamps by a divisor that is known only at run time.
// setup: for (size_t i = 0; i < n; i++) ((int64_t *)da)[i] = 1700000000000000 + (int64_t)ua[i] * 1000;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: divide_by_invariant((int64_t *)io, (const int64_t *)da, n, 86400000000)
// run: divide_by_invariant((int64_t *)io, (const int64_t *)db, n, -7)
void divide_by_invariant(int64_t *restrict quotient, const int64_t *restrict dividend, size_t count, int64_t divisor) {
    for (size_t i = 0; i < count; i++) quotient[i] = dividend[i] / divisor;
}
