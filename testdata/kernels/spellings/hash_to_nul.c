// setup: if (n) text[n - 1] = 0;
// decision: sse2 neon sve EarlyExit; avx2 avx512 Vectorized
// run: n ? hash_to_nul(text) : 0
unsigned long hash_to_nul(const unsigned char *s) {
    unsigned long h = 5381;
    int c;
    while ((c = *s++)) h = ((h << 5) + h) + c;
    return h;
}
