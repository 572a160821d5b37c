// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: suffix_max(io, ia, n)
void suffix_max(int *out, const int *a, size_t n) {
    int most = INT32_MIN;
    for (size_t i = n; i-- > 0;) out[i] = most = a[i] > most ? a[i] : most;
}
