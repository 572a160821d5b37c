// Text: copies a string without its spaces.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: strip_spaces((char *)bo, (const char *)text, n)
#include <algorithm>

extern "C" size_t strip_spaces(char *out, const char *in, size_t length) {
    return std::remove_copy(in, in + length, out, ' ') - out;
}
