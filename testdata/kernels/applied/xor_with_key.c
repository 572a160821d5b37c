// Text: unmasks a WebSocket frame.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: xor_with_key(ba, n, bo)
void xor_with_key(uint8_t *payload, size_t length, const uint8_t key[4]) {
    for (size_t i = 0; i < length; i++) payload[i] ^= key[i % 4];
}
