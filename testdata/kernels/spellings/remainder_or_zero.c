// setup: if (at < n) ib[at] = 0;
// decision: sse2 neon Unprofitable; avx2 avx512 sve Vectorized
// run: remainder_or_zero((unsigned *)io, ua, (const unsigned *)ib, n)
void remainder_or_zero(unsigned *out, const unsigned *a, const unsigned *b, size_t n) {
    for (size_t i = 0; i < n; i++) out[i] = b[i] ? a[i] % b[i] : 0;
}
