// Product of two square matrices in slices, with a bounds check on each element.
// c: void rs_matrix_product(double *, size_t, const double *, size_t, const double *, size_t, size_t)
// decision: sse2 avx2 avx512 neon sve Restructured
// run: rs_matrix_product(dout, n, da, n, db, n, (size_t)sqrt(n < 4096 ? n : 4096))
#[no_mangle]
pub fn rs_matrix_product(product: &mut [f64], left: &[f64], right: &[f64], size: usize) {
    for i in 0..size {
        for j in 0..size {
            let mut sum = 0.0;
            for k in 0..size {
                sum += left[i * size + k] * right[k * size + j];
            }
            product[i * size + j] = sum;
        }
    }
}
