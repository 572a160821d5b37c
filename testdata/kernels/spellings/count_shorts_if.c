// decision: sse2 avx2 avx512 neon sve Vectorized
// run: count_shorts_if(sa, n, 1000)
int count_shorts_if(const short *a, int n, short limit) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (a[i] > limit) count++;
    return count;
}
