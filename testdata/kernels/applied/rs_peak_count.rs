// Audio: counts local maxima.
// c: size_t rs_peak_count(const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_peak_count(fa, n)
#[no_mangle]
pub fn rs_peak_count(signal: &[f32]) -> usize {
    signal.windows(3).filter(|w| w[1] > w[0] && w[1] > w[2]).count()
}
