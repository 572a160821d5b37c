// Images: multiplies colours by their alpha.
// c: void rs_premultiply(uint8_t *, size_t)
// decision: sse2 avx2 neon Unprofitable; avx512 sve Vectorized
// run: rs_premultiply(bo, 4 * n)
#[no_mangle]
pub fn rs_premultiply(rgba: &mut [u8]) {
    for pixel in rgba.chunks_exact_mut(4) {
        let alpha = pixel[3] as u16;
        for channel in &mut pixel[..3] {
            *channel = (*channel as u16 * alpha / 255) as u8;
        }
    }
}
