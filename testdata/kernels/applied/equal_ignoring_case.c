// Text: compares two names, ignoring case.
// setup: for (size_t i = 0; i < n; i++) ba[i] = i == at ? '#' : text[i] == ' ' || i % 3 ? text[i] : text[i] - 32;
// decision: sse2 avx2 avx512 sve Vectorized; neon EarlyExit
// run: equal_ignoring_case((const char *)text, (const char *)ba, n)
static inline char lower(char c) { return c >= 'A' && c <= 'Z' ? c + 32 : c; }

bool equal_ignoring_case(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (lower(a[i]) != lower(b[i])) return false;
    return true;
}
