// decision: sse2 neon sve Unprofitable; avx2 avx512 Vectorized
// run: hold_last_valid(fo, fa, n)
void hold_last_valid(float *out, const float *a, int n) {
    float last = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] > 0) last = a[i];
        out[i] = last;
    }
}
