// float: reorder
// c: float rs_sum_every_other(const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_sum_every_other(fa, n)
#[no_mangle]
pub fn rs_sum_every_other(values: &[f32]) -> f32 {
    values.iter().step_by(2).fold(0.0, |total, v| total + v)
}
