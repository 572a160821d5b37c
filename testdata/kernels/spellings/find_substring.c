// decision: sse2 avx2 avx512 neon sve Vectorized
// run: find_substring(text, n, (const uint8_t *)"needle", 6)
long find_substring(const uint8_t *text, long n, const uint8_t *word, long length) {
    for (long i = 0; i + length <= n; i++) {
        long j = 0;
        while (j < length && text[i + j] == word[j]) j++;
        if (j == length) return i;
    }
    return -1;
}
