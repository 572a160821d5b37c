// Audio: a cubic soft clipper.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: soft_clip(fo, fa, n, 1.7f)
void soft_clip(float *out, const float *in, int count, float drive) {
    for (int i = 0; i < count; i++) {
        float x = in[i] * drive;
        if (x > 1) out[i] = 2.0f / 3;
        else if (x < -1) out[i] = -2.0f / 3;
        else out[i] = x - x * x * x / 3;
    }
}
