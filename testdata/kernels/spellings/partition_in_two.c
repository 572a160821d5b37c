// decision: sse2 avx2 avx512 sve Vectorized; neon Unprofitable
// run: partition_in_two(io, (int32_t *)bo, ia, n / 4, 0)
size_t partition_in_two(int32_t *lo, int32_t *hi, const int32_t *a, size_t n, int p) {
    size_t l = 0, h = 0;
    for (size_t i = 0; i < n; i++) {
        if (a[i] < p)
            lo[l++] = a[i];
        else
            hi[h++] = a[i];
    }
    return l;
}
