// c: int32_t rs_hash_fold(const uint16_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_hash_fold((const uint16_t *)sa, n)
#[no_mangle]
pub fn rs_hash_fold(units: &[u16]) -> i32 {
    units.iter().fold(0i32, |h, &u| h.wrapping_mul(31).wrapping_add(u.into()))
}
