// Databases: finds a duplicate key in a sorted column.
// setup: for (size_t i = 0; i < n; i++) ia[i] = i - (i > at);
// c: ptrdiff_t first_repeat(const vector *)
// decision: sse2 avx2 avx512 sve Vectorized; neon EarlyExit
// run: first_repeat(VECTOR(ia, n))
#include <algorithm>
#include <vector>

extern "C" ptrdiff_t first_repeat(const std::vector<int> &keys) {
    return std::adjacent_find(keys.begin(), keys.end()) - keys.begin();
}
