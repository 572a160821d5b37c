// Databases: SUM(price * quantity) WHERE quantity < limit AND the row is not deleted.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: revenue_where(ia, sa, ba, n, 2400)
int64_t revenue_where(const int32_t *price, const int16_t *quantity, const uint8_t *flags, size_t rows, int limit) {
    int64_t revenue = 0;
    for (size_t i = 0; i < rows; i++) {
        if (flags[i] & 1) continue;
        if (quantity[i] < limit) revenue += (int64_t)price[i] * quantity[i];
    }
    return revenue;
}
