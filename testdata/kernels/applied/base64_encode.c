// Text: base64 without its padding.
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: base64_encode((char *)bo, ba, n)
size_t base64_encode(char *out, const uint8_t *in, size_t length) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t j = 0;
    for (size_t i = 0; i + 2 < length; i += 3) {
        uint32_t v = in[i] << 16 | in[i + 1] << 8 | in[i + 2];
        out[j++] = digits[v >> 18];
        out[j++] = digits[v >> 12 & 63];
        out[j++] = digits[v >> 6 & 63];
        out[j++] = digits[v & 63];
    }
    return j;
}
