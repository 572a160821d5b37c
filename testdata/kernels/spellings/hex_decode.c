// setup: for (size_t i = 0; i < n; i++) text[i] = i == at ? 'x' : "0123456789abcdefABCDEF"[ba[i] % 22];
// decision: sse2 avx2 avx512 Vectorized; neon sve EarlyExit
// run: hex_decode(bo, (const char *)text, n / 2)
static int nib(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'a' && c <= 'f') return c - 'a' + 10;
    if (c >= 'A' && c <= 'F') return c - 'A' + 10;
    return -1;
}
int hex_decode(uint8_t *o, const char *s, size_t n) {
    for (size_t i = 0; i < n; i++) {
        int h = nib(s[2 * i]), l = nib(s[2 * i + 1]);
        if (h < 0 || l < 0) return -1;
        o[i] = h << 4 | l;
    }
    return 0;
}
