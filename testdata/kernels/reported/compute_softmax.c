// Softmax of one row of logits: maximum, exponentials with their sum, normalization.
// float: approximate
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: compute_softmax(fo, fa, n)
#include <math.h>
__attribute__((annotate("vectorization")))
void compute_softmax(float *restrict probability, const float *restrict logit, size_t count) {
    float maximum = -1e30f, total = 0;
    for (size_t i = 0; i < count; i++) maximum = logit[i] > maximum ? logit[i] : maximum;
    for (size_t i = 0; i < count; i++) total += probability[i] = expf(logit[i] - maximum);
    for (size_t i = 0; i < count; i++) probability[i] /= total;
}
