// Images: blurs a row with a window of three.
// c: void rs_box_blur(const uint8_t *, size_t, uint8_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_box_blur(ba, n, bo, n)
#[no_mangle]
pub fn rs_box_blur(row: &[u8], out: &mut [u8]) {
    for (o, w) in out.iter_mut().zip(row.windows(3)) {
        *o = ((u16::from(w[0]) + u16::from(w[1]) + u16::from(w[2])) / 3) as u8;
    }
}
