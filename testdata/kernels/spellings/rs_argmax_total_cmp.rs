// c: size_t rs_argmax_total_cmp(const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_argmax_total_cmp(fa, n)
#[no_mangle]
pub fn rs_argmax_total_cmp(a: &[f32]) -> usize {
    a.iter().enumerate().max_by(|x, y| x.1.total_cmp(y.1)).map_or(0, |best| best.0)
}
