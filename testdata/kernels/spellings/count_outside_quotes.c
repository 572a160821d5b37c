// decision: sse2 avx2 avx512 neon sve Vectorized
// run: count_outside_quotes((const char *)text, n)
size_t count_outside_quotes(const char *s, size_t n) {
    bool q = false;
    size_t k = 0;
    for (size_t i = 0; i < n; i++) {
        if (s[i] == 'q')
            q = !q;
        else if (s[i] == ' ' && !q)
            k++;
    }
    return k;
}
