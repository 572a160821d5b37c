// c: size_t rs_keep_filter(const int32_t *, size_t, int32_t *, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_keep_filter(ia, n, io, n)
#[no_mangle]
pub fn rs_keep_filter(values: &[i32], out: &mut [i32]) -> usize {
    let mut kept = 0;
    for &v in values.iter().filter(|v| v.abs() < 500) {
        out[kept] = v;
        kept += 1;
    }
    kept
}
