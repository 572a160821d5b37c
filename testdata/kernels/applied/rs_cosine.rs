// Machine learning: the cosine similarity of two embeddings.
// float: reorder
// c: float rs_cosine(const float *, size_t, const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_cosine(fa, n, fb, n)
#[no_mangle]
pub fn rs_cosine(a: &[f32], b: &[f32]) -> f32 {
    let (mut dot, mut norm_a, mut norm_b) = (0.0f32, 0.0f32, 0.0f32);
    for (x, y) in a.iter().zip(b) {
        dot += x * y;
        norm_a += x * x;
        norm_b += y * y;
    }
    dot / (norm_a.sqrt() * norm_b.sqrt() + 1e-8)
}
