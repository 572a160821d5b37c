// decision: sse2 avx2 avx512 neon sve Vectorized
// run: range_ternary_f64(da, n, dout)
void range_ternary_f64(const double *p, size_t n, double *out) {
    if (n == 0) return;
    double low = *p, high = *p;
    for (const double *end = p + n; ++p < end;) {
        low = low < *p ? low : *p;
        high = high > *p ? high : *p;
    }
    out[0] = low;
    out[1] = high;
}
