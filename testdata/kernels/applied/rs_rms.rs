// Audio: the root mean square of a block.
// float: reorder
// c: float rs_rms(const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_rms(fa, n)
#[no_mangle]
pub fn rs_rms(block: &[f32]) -> f32 {
    (block.iter().map(|s| s * s).sum::<f32>() / block.len().max(1) as f32).sqrt()
}
