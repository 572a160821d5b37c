// Machine learning: a fully connected layer with ReLU, its weights stored by input.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: dense_layer(fo, fa, fb, n < 16 ? 0 : 16, n / 16)
void dense_layer(float *out, const float *weights, const float *in, int inputs, int outputs) {
    for (int o = 0; o < outputs; o++) {
        float sum = 0;
        for (int i = 0; i < inputs; i++) sum += in[i] * weights[i * outputs + o];
        out[o] = sum > 0 ? sum : 0;
    }
}
