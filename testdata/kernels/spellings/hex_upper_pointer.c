// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: hex_upper_pointer((char *)bo, ba, n)
void hex_upper_pointer(char *out, const unsigned char *in, int n) {
    for (; n > 0; n--, in++) {
        *out++ = "0123456789ABCDEF"[*in / 16];
        *out++ = "0123456789ABCDEF"[*in % 16];
    }
}
