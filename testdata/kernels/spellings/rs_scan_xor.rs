// c: void rs_scan_xor(const uint16_t *, size_t, uint16_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_scan_xor((const uint16_t *)sa, n, (uint16_t *)io, n)
#[no_mangle]
pub fn rs_scan_xor(input: &[u16], out: &mut [u16]) {
    let running = input.iter().scan(0, |state, &x| {
        *state ^= x;
        Some(*state)
    });
    out.iter_mut().zip(running).for_each(|(o, r)| *o = r);
}
