// Text: whether a JSON string must be escaped.
// setup: if (at < n) text[at] = '"';
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: needs_escape((const char *)text, n)
bool needs_escape(const char *s, size_t length) {
    for (size_t i = 0; i < length; i++) {
        switch (s[i]) {
        case '"': case '\\': case '\n': case '\r': case '\t': case '\b': case '\f':
            return true;
        }
    }
    return false;
}
