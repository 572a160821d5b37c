// Images: the red plane of a row whose chroma has half the resolution.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: yuv_to_red(bo, ba, bb, n)
void yuv_to_red(uint8_t *red, const uint8_t *luma, const uint8_t *chroma, int width) {
    for (int x = 0; x < width; x++) {
        int r = luma[x] + (359 * (chroma[x / 2] - 128) >> 8);
        red[x] = r < 0 ? 0 : r > 255 ? 255 : r;
    }
}
