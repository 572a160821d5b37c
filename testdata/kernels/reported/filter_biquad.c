// Second-order recursive low-pass filter in direct form I.
// float: reorder
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: filter_biquad(fo, fa, n, 0.0675f, 0.1349f, 0.0675f, -1.143f, 0.4128f)
__attribute__((annotate("vectorization")))
void filter_biquad(float *restrict output, const float *restrict input, size_t count, float b0, float b1, float b2, float a1, float a2) {
    float input_1 = 0, input_2 = 0, output_1 = 0, output_2 = 0;
    for (size_t i = 0; i < count; i++) {
        output[i] = b0 * input[i] + b1 * input_1 + b2 * input_2 - a2 * output_2 - a1 * output_1;
        input_2 = input_1, input_1 = input[i];
        output_2 = output_1, output_1 = output[i];
    }
}
