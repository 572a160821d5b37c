// c: int64_t rs_sum_signed_bytes(const int8_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_sum_signed_bytes((const int8_t *)ba, n)
#[no_mangle]
pub fn rs_sum_signed_bytes(bytes: &[i8]) -> i64 {
    bytes.iter().rev().map(|&b| i64::from(b)).sum()
}
