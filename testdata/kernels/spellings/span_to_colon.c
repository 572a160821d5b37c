// setup: if (n) text[n - 1] = 0; if (at < n) text[at] = ':';
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: span_to_colon(n ? (const char *)text : "")
size_t span_to_colon(const char *s) {
    const char *p = s;
    while (*p && *p != ':') p++;
    return p - s;
}
