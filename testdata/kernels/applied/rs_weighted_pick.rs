// Machine learning: samples from integer weights.
// c: size_t rs_weighted_pick(const uint8_t *, size_t, uint32_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_weighted_pick(ba, n, 120 * n)
#[no_mangle]
pub fn rs_weighted_pick(weights: &[u8], target: u32) -> usize {
    let mut total = 0;
    for (i, &w) in weights.iter().enumerate() {
        total += u32::from(w);
        if total > target {
            return i;
        }
    }
    weights.len()
}
