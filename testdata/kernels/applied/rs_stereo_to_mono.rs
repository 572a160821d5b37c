// Audio: averages the two channels of interleaved frames.
// c: void rs_stereo_to_mono(const int16_t *, size_t, int16_t *, size_t)
// decision: sse2 Unprofitable; avx2 avx512 neon sve Vectorized
// run: rs_stereo_to_mono(sa, n, (int16_t *)io, n / 2)
#[no_mangle]
pub fn rs_stereo_to_mono(stereo: &[i16], mono: &mut [i16]) {
    for (out, frame) in mono.iter_mut().zip(stereo.chunks_exact(2)) {
        *out = ((i32::from(frame[0]) + i32::from(frame[1])) / 2) as i16;
    }
}
