// Databases: undoes delta coding of shorts into ints.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: undo_deltas(io, sa, n, 7)
void undo_deltas(int32_t *values, const int16_t *deltas, size_t count, int32_t base) {
    while (count--) *values++ = base += *deltas++;
}
