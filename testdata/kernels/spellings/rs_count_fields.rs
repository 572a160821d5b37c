// c: size_t rs_count_fields(const uint8_t *, size_t)
// decision: sse2 avx2 avx512 neon sve ShortSearch
// run: rs_count_fields(text, n)
#[no_mangle]
pub fn rs_count_fields(s: &[u8]) -> usize {
    s.split(|&b| b == 32).count()
}
