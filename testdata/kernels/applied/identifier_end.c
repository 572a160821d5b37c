// Text: the length of the identifier that a lexer is looking at.
// setup: for (size_t i = 0; i < n; i++) if (text[i] == ' ') text[i] = '_'; if (at < n) text[at] = '(';
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: identifier_end((const char *)text, (const char *)text + n)
size_t identifier_end(const char *p, const char *end) {
    const char *start = p;
    while (p < end && ((*p >= 'a' && *p <= 'z') || (*p >= 'A' && *p <= 'Z') || (*p >= '0' && *p <= '9') || *p == '_')) p++;
    return p - start;
}
