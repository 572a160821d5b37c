// c: int16_t rs_saturating_shorts(const int16_t *, size_t)
// decision: sse2 neon sve Unprofitable; avx2 avx512 Vectorized
// run: rs_saturating_shorts(sa, n)
#[no_mangle]
pub fn rs_saturating_shorts(a: &[i16]) -> i16 {
    a.iter().fold(0i16, |s, &x| s.saturating_add(x))
}
