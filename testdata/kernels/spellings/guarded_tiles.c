// decision: sse2 avx2 avx512 neon sve Vectorized
// run: guarded_tiles(io, ia, n)
void guarded_tiles(int *out, const int *a, int n) {
    for (int tile = 0; tile < (n + 15) / 16; tile++)
        for (int lane = 0; lane < 16; lane++)
            if (tile * 16 + lane < n) out[tile * 16 + lane] = a[tile * 16 + lane] + 1;
}
