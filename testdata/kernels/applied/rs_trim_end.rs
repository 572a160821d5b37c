// Text: the length without trailing blanks.
// setup: for (size_t i = 0; i < n; i++) text[n - 1 - i] = i < at ? " \t"[i % 7 == 0] : 'x';
// c: size_t rs_trim_end(const uint8_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_trim_end(text, n)
#[no_mangle]
pub fn rs_trim_end(line: &[u8]) -> usize {
    line.iter().rposition(|b| !b.is_ascii_whitespace()).map_or(0, |i| i + 1)
}
