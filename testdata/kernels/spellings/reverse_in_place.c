// decision: sse2 avx2 avx512 neon sve Vectorized
// run: reverse_in_place(ia, n)
void reverse_in_place(int *a, int n) {
    int *e = a + n - 1;
    while (a < e) {
        int t = *a;
        *a++ = *e;
        *e-- = t;
    }
}
