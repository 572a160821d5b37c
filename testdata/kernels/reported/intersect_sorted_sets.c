// Writes the identifiers that occur in both strictly ascending lists, and returns their count.
// setup: for (size_t i = 0; i < n; i++) { ia[i] = (i ? ia[i - 1] : 0) + 1 + ba[i] % 8; ib[i] = (i ? ib[i - 1] : 0) + 1 + bb[i] % 8; }
// decision: sse2 avx2 avx512 neon sve Merge
// run: intersect_sorted_sets(io, ia, n, ib, n)
size_t intersect_sorted_sets(int32_t *restrict common, const int32_t *left, size_t left_count, const int32_t *right, size_t right_count) {
    size_t left_index = 0, right_index = 0, common_count = 0;
    while (left_index < left_count && right_index < right_count) {
        if (left[left_index] < right[right_index]) left_index++;
        else if (left[left_index] > right[right_index]) right_index++;
        else common[common_count++] = left[left_index++], right_index++;
    }
    return common_count;
}
