// The ELU activation in place, which needs the exponential only of negative inputs.
// float: approximate
// c: void rs_apply_elu(double *, size_t, double)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_apply_elu(dout, n, 1.5)
#[no_mangle]
pub fn rs_apply_elu(values: &mut [f64], alpha: f64) {
    for value in values {
        *value = if *value > 0.0 { *value } else { alpha * (value.exp() - 1.0) };
    }
}
