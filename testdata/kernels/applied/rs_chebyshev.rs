// Machine learning: the greatest difference of two vectors.
// c: double rs_chebyshev(const double *, size_t, const double *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_chebyshev(da, n, db, n)
#[no_mangle]
pub fn rs_chebyshev(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y).abs()).fold(0.0, f64::max)
}
