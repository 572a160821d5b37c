// Databases: the least and greatest key of a block.
// decision: sse2 avx2 avx512 neon sve Recurrence
// run: zone_map(ia, n, io)
#include <algorithm>

extern "C" void zone_map(const int *keys, size_t count, int *bounds) {
    if (count == 0) return;
    auto [low, high] = std::minmax_element(keys, keys + count);
    bounds[0] = *low;
    bounds[1] = *high;
}
