// Counts the positions at which a word occurs in a text.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: count_occurrences(text, n, (const uint8_t *)"the", 3)
// run: count_occurrences(text, n, (const uint8_t *)"e ", 2)
// run: count_occurrences(text, n, (const uint8_t *)" ", 1)
int memcmp(const void *, const void *, size_t);
size_t count_occurrences(const uint8_t *text, size_t length, const uint8_t *word, size_t word_length) {
    size_t count = 0;
    for (size_t i = 0; i + word_length <= length; i++)
        count += memcmp(text + i, word, word_length) == 0;
    return count;
}
