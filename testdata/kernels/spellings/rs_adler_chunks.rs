// c: uint32_t rs_adler_chunks(const uint8_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_adler_chunks(ba, n)
#[no_mangle]
pub fn rs_adler_chunks(d: &[u8]) -> u32 {
    let (mut a, mut b) = (1u32, 0u32);
    for c in d.chunks(5552) {
        for &x in c {
            a += x as u32;
            b += a;
        }
        a %= 65521;
        b %= 65521;
    }
    b << 16 | a
}
