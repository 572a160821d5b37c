// Databases: decodes a column of zigzag deltas.
// c: void rs_zigzag_deltas(const uint32_t *, size_t, int32_t *, size_t, int32_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_zigzag_deltas(ua, n, io, n, 17)
#[no_mangle]
pub fn rs_zigzag_deltas(encoded: &[u32], out: &mut [i32], base: i32) {
    let mut value = base;
    for (slot, &e) in out.iter_mut().zip(encoded) {
        value = value.wrapping_add((e >> 1) as i32 ^ -((e & 1) as i32));
        *slot = value;
    }
}
