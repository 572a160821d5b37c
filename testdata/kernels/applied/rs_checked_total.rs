// Databases: a sum that reports overflow.
// c: int64_t rs_checked_total(const int32_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_checked_total(ia, n)
#[no_mangle]
pub fn rs_checked_total(values: &[i32]) -> i64 {
    values.iter().try_fold(0i32, |sum, &x| sum.checked_add(x)).map_or(i64::MIN, i64::from)
}
