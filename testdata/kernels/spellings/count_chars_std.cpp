// decision: sse2 avx2 avx512 neon sve Vectorized
// run: count_chars_std((const char *)text, n, 'e')
#include <algorithm>

extern "C" ptrdiff_t count_chars_std(const char *s, size_t n, char c) { return std::count(s, s + n, c); }
