// setup: memcpy(ba, text, n); if (n) text[n - 1] = ba[n - 1] = 0; if (at + 1 < n) ba[at] = 1;
// decision: sse2 avx2 avx512 sve Vectorized; neon EarlyExit
// run: n ? compare_strings((const char *)text, (const char *)ba) : 0
int compare_strings(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return (unsigned char)*a - (unsigned char)*b;
}
