// Text: the number of code points in UTF-8.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: utf8_length((const char *)ba, n)
size_t utf8_length(const char *s, size_t bytes) {
    size_t length = 0;
    for (const char *end = s + bytes; s < end; s++)
        if ((*s & 0xC0) != 0x80) length++;
    return length;
}
