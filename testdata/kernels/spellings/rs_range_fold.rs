// c: float rs_range_fold(const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_range_fold(fa, n)
#[no_mangle]
pub fn rs_range_fold(a: &[f32]) -> f32 {
    let (lo, hi) = a
        .iter()
        .fold((f32::MAX, f32::MIN), |(l, h), &x| (l.min(x), h.max(x)));
    hi - lo
}
