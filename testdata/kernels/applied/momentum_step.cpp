// Machine learning: one step of gradient descent with momentum.
// c: void momentum_step(vector *, vector *, const vector *, float)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: momentum_step(VECTOR(fo, n), VECTOR(fo + 2 * n, n), VECTOR(fa, n), 0.01f)
#include <vector>

extern "C" void momentum_step(std::vector<float> &weights, std::vector<float> &velocity, const std::vector<float> &gradient, float rate) {
    for (size_t i = 0; i < weights.size(); ++i) {
        velocity[i] = 0.9f * velocity[i] + gradient[i];
        weights[i] -= rate * velocity[i];
    }
}
