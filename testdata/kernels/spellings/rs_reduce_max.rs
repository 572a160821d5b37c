// c: float rs_reduce_max(const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_reduce_max(fa, n)
#[no_mangle]
pub fn rs_reduce_max(a: &[f32]) -> f32 {
    a.iter().copied().reduce(f32::max).unwrap_or(0.0)
}
