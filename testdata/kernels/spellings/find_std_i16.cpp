// setup: for (size_t i = 0; i < n; i++) sa[i] |= 1; if (at < n) sa[at] = 42;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: find_std_i16(sa, n, 42)
#include <algorithm>

extern "C" ptrdiff_t find_std_i16(const int16_t *a, size_t n, int16_t key) { return std::find(a, a + n, key) - a; }
