// c: bool rs_any_negative(const int32_t *, size_t)
// setup: for (size_t i = 0; i < at; i++) ia[i] &= 1023;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_any_negative(ia, n)
#[no_mangle]
pub fn rs_any_negative(values: &[i32]) -> bool {
    values.iter().any(|&v| v < 0)
}
