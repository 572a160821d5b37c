// All-pairs shortest paths. The store may alias the pivot element.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: find_shortest_paths((uint32_t *)io, (size_t)sqrt(n < 4097 ? n : n / 16))
void find_shortest_paths(uint32_t *distance, size_t size) {
    for (size_t k = 0; k < size; k++)
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++) {
                uint32_t detour = distance[i * size + k] + distance[k * size + j];
                distance[i * size + j] = detour < distance[i * size + j] ? detour : distance[i * size + j];
            }
}
