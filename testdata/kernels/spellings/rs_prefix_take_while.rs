// c: size_t rs_prefix_take_while(const uint8_t *, size_t, const uint8_t *, size_t)
// setup: memcpy(bb, ba, n); if (at < n) bb[at] ^= 1;
// decision: sse2 avx2 avx512 sve Vectorized; neon EarlyExit
// run: rs_prefix_take_while(ba, n, bb, n)
#[no_mangle]
pub fn rs_prefix_take_while(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(x, y)| x == y).count()
}
