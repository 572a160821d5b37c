// Databases: the number of runs, which decides whether run-length coding pays.
// c: size_t rs_run_count(const int32_t *, size_t)
// setup: for (size_t i = 0; i < n; i++) ia[i] /= 700;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_run_count(ia, n)
#[no_mangle]
pub fn rs_run_count(column: &[i32]) -> usize {
    column.windows(2).filter(|w| w[0] != w[1]).count() + usize::from(!column.is_empty())
}
