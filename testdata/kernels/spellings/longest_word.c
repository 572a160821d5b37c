// decision: sse2 avx2 avx512 neon sve ShortSearch
// run: longest_word(text, n)
size_t longest_word(const uint8_t *s, size_t n) {
    size_t longest = 0;
    for (size_t i = 0; i < n; i++) {
        size_t start = i;
        while (i < n && s[i] != 32) i++;
        if (i - start > longest) longest = i - start;
    }
    return longest;
}
