// Statistics: how many values lie more than some deviations from the mean.
// c: size_t rs_outliers(const double *, size_t, double, double)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_outliers(da, n, 0.1, 0.3)
#[no_mangle]
pub fn rs_outliers(values: &[f64], mean: f64, deviation: f64) -> usize {
    values.iter().filter(|&&v| (v - mean).abs() > 2.0 * deviation).count()
}
