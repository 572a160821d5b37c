// c: size_t rs_argmax_unwrap(const double *, size_t)
// setup: for (size_t i = 0; i < n; i++) if (da[i] != da[i]) da[i] = 0;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_argmax_unwrap(da, n)
#[no_mangle]
pub fn rs_argmax_unwrap(a: &[f64]) -> usize {
    a.iter().enumerate().max_by(|x, y| x.1.partial_cmp(y.1).unwrap()).map_or(0, |best| best.0)
}
