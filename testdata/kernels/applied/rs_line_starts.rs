// Text: the offset of each word.
// c: size_t rs_line_starts(const uint8_t *, size_t, int32_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_line_starts(text, n, io, n)
#[no_mangle]
pub fn rs_line_starts(text: &[u8], starts: &mut [u32]) -> usize {
    let mut count = 0;
    for (i, &byte) in text.iter().enumerate() {
        if byte == b' ' {
            starts[count] = i as u32 + 1;
            count += 1;
        }
    }
    count
}
