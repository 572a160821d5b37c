// setup: for (size_t i = 0; i < n; i++) text[i] = i == at ? ',' : '0' + ba[i] % 10;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: parse_digits((const char *)text, n)
uint32_t parse_digits(const char *s, size_t n) {
    uint32_t v = 0;
    for (size_t i = 0; i < n && s[i] >= '0' && s[i] <= '9'; i++) v = v * 10 + (s[i] - '0');
    return v;
}
