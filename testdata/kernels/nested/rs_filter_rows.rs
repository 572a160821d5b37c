// A recursive filter along each row, with bounds checks.
// c: void rs_filter_rows(float *, size_t, const float *, size_t, size_t, size_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_filter_rows(fo, n, fa, n, n / 21, 21)
#[no_mangle]
pub fn rs_filter_rows(filtered: &mut [f32], image: &[f32], height: usize, width: usize) {
    for y in 0..height {
        let mut level = 0.0;
        for x in 0..width {
            level = level * 0.75 + image[y * width + x];
            filtered[y * width + x] = level;
        }
    }
}
