// Machine learning: the dot product of unsigned activations and signed weights.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: quantized_dot(ba, (const int8_t *)bb, n)
int32_t quantized_dot(const uint8_t *activations, const int8_t *weights, int length) {
    int32_t sum = 0;
    for (int i = 0; i < length; i++) sum += activations[i] * weights[i];
    return sum;
}
