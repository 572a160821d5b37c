// Images: draws RGBA pixels over others.
// decision: sse2 avx2 avx512 neon sve Short
// run: alpha_blend(bo, ba, n / 4)
void alpha_blend(uint8_t *dst, const uint8_t *src, size_t pixels) {
    for (size_t i = 0; i < pixels; i++, src += 4, dst += 4) {
        unsigned alpha = src[3];
        for (int c = 0; c < 3; c++) dst[c] = (src[c] * alpha + dst[c] * (255 - alpha)) / 255;
    }
}
