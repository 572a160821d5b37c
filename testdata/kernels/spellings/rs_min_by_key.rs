// c: size_t rs_min_by_key(const uint32_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_min_by_key(ua, n)
#[no_mangle]
pub fn rs_min_by_key(costs: &[u32]) -> usize {
    costs.iter().enumerate().min_by_key(|&(_, &cost)| cost).map_or(0, |(i, _)| i)
}
