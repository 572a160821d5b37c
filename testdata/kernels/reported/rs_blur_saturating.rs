// Blurs a row, whose indices stop at both ends.
// c: void rs_blur_saturating(uint8_t *, size_t, const uint8_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_blur_saturating(bo, n, ba, n)
#[no_mangle]
pub fn rs_blur_saturating(blurred: &mut [u8], row: &[u8]) {
    for x in 0..row.len() {
        let (left, right) = (row[x.saturating_sub(1)], row[(x + 1).min(row.len() - 1)]);
        blurred[x] = ((u16::from(left) + 2 * u16::from(row[x]) + u16::from(right)) >> 2) as u8;
    }
}
