// decision: sse2 avx2 avx512 neon sve Vectorized
// run: offsets_in_place((uint32_t *)io, n)
uint32_t offsets_in_place(uint32_t *count, int n) {
    uint32_t total = 0;
    for (int i = 0; i < n; i++) {
        uint32_t own = count[i];
        count[i] = total;
        total += own;
    }
    return total;
}
