// decision: sse2 avx2 avx512 neon sve Vectorized
// run: count_words_lookback((const char *)text, n)
unsigned count_words_lookback(const char *s, size_t n) {
    unsigned words = n > 0 && s[0] != ' ';
    for (size_t i = 1; i < n; i++)
        if (s[i - 1] == ' ' && s[i] != ' ') words++;
    return words;
}
