// float: reorder
// c: double rs_dot_zip(const double *, size_t, const double *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_dot_zip(da, n, db, n)
#[no_mangle]
pub fn rs_dot_zip(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| x * y).sum()
}
