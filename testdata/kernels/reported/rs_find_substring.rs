// Index of the first window that equals the pattern, or usize::MAX.
// c: size_t rs_find_substring(const uint8_t *, size_t, const uint8_t *, size_t)
// setup: if (at >= 5 && at < n) memcpy(text + at - 5, "header", 6);
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_find_substring(text, n, (const uint8_t *)"header", 6)
// run: rs_find_substring(text, n, (const uint8_t *)"e ", 2)
#[no_mangle]
pub fn rs_find_substring(text: &[u8], pattern: &[u8]) -> usize {
    if pattern.is_empty() {
        return 0;
    }
    text.windows(pattern.len()).position(|window| window.iter().zip(pattern).all(|(a, b)| a == b)).unwrap_or(usize::MAX)
}
