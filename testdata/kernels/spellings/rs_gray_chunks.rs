// c: void rs_gray_chunks(uint8_t *, size_t, const uint8_t *, size_t)
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: rs_gray_chunks(bo, n / 3, ba, n)
#[no_mangle]
pub fn rs_gray_chunks(gray: &mut [u8], rgb: &[u8]) {
    for (g, p) in gray.iter_mut().zip(rgb.chunks_exact(3)) {
        *g = ((77 * p[0] as u32 + 150 * p[1] as u32 + 29 * p[2] as u32) >> 8) as u8;
    }
}
