// Text: where an unquoted CSV field ends.
// c: size_t rs_field_end(const uint8_t *, size_t)
// setup: if (at < n) text[at] = at % 2 ? ',' : '\n';
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_field_end(text, n)
#[no_mangle]
pub fn rs_field_end(input: &[u8]) -> usize {
    input.iter().position(|b| matches!(b, b',' | b'\n' | b'\r')).unwrap_or(input.len())
}
