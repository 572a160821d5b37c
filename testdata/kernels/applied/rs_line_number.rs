// Text: the line that a byte offset is on, for an error message.
// c: size_t rs_line_number(const uint8_t *, size_t, size_t)
// setup: for (size_t i = 0; i < n; i++) if (text[i] == 'q') text[i] = '\n';
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_line_number(text, n, n)
// run: rs_line_number(text, n, n / 2)
#[no_mangle]
pub fn rs_line_number(source: &[u8], offset: usize) -> usize {
    source[..offset].iter().filter(|&&b| b == b'\n').count() + 1
}
