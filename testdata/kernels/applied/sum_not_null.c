// Databases: sums a column under its validity bitmap.
// decision: sse2 neon Unprofitable; avx2 avx512 sve Vectorized
// run: sum_not_null(ia, ba, n)
int64_t sum_not_null(const int32_t *values, const uint8_t *valid, size_t count) {
    int64_t sum = 0;
    for (size_t row = 0; row < count; row++)
        if (valid[row / 8] >> (row % 8) & 1) sum += values[row];
    return sum;
}
