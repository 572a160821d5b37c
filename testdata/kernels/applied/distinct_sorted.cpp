// Databases: drops repeats from a sorted column.
// setup: for (size_t i = 1; i < n; i++) ia[i] = ia[i - 1] + (ia[i] > 0);
// decision: sse2 neon sve Dependence; avx2 avx512 Vectorized
// run: distinct_sorted(ia, n, io)
#include <algorithm>

extern "C" ptrdiff_t distinct_sorted(const int *keys, size_t count, int *out) {
    return std::unique_copy(keys, keys + count, out) - out;
}
