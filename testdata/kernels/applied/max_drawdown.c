// Statistics: the deepest fall of a price from its peak so far, in cents.
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: max_drawdown(ia, n)
int max_drawdown(const int *price, size_t days) {
    int peak = -1000, worst = 0;
    for (size_t d = 0; d < days; d++) {
        if (price[d] > peak) peak = price[d];
        if (peak - price[d] > worst) worst = peak - price[d];
    }
    return worst;
}
