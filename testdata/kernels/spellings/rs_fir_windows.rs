// c: void rs_fir_windows(float *, size_t, const float *, size_t, const float *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_fir_windows(fo, n, fa, n, fb, n < 16 ? n : 16)
#[no_mangle]
pub fn rs_fir_windows(out: &mut [f32], signal: &[f32], taps: &[f32]) {
    if taps.is_empty() {
        return;
    }
    for (o, window) in out.iter_mut().zip(signal.windows(taps.len())) {
        *o = window.iter().zip(taps).map(|(s, t)| s * t).sum();
    }
}
