// Text: how deep the brackets go.
// setup: for (size_t i = 0; i < n; i++) text[i] = text[i] == 'a' ? '(' : text[i] == 'b' ? ')' : text[i];
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: nesting_depth((const char *)text, n)
int nesting_depth(const char *s, size_t length) {
    int depth = 0, deepest = 0;
    for (size_t i = 0; i < length; i++) {
        if (s[i] == '(') {
            if (++depth > deepest) deepest = depth;
        } else if (s[i] == ')') {
            depth--;
        }
    }
    return deepest;
}
