// The GELU activation in its tanh form.
// float: approximate
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: apply_gelu(fo, fa, n)
#include <math.h>
void apply_gelu(float *restrict output, const float *input, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float x = input[i];
        output[i] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
    }
}
