// Images: where the darkest pixel is.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: darkest_pixel(ba, n)
#include <algorithm>

extern "C" ptrdiff_t darkest_pixel(const uint8_t *pixels, size_t count) {
    return std::min_element(pixels, pixels + count) - pixels;
}
