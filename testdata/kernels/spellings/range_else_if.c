// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: range_else_if(ia, n, io)
void range_else_if(const int *a, int n, int *out) {
    int low = 0, high = 0;
    for (int i = 0; i < n; i++) {
        if (a[i] < low) low = a[i];
        else if (a[i] > high) high = a[i];
    }
    out[0] = low;
    out[1] = high;
}
