// Maps hashes to buckets, whose number is known only at run time.
// c: void rs_reduce_modulo(uint32_t *, size_t, const uint32_t *, size_t, uint32_t)
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: rs_reduce_modulo((uint32_t *)io, n, ua, n, 1000003)
#[no_mangle]
pub fn rs_reduce_modulo(buckets: &mut [u32], hashes: &[u32], bucket_count: u32) {
    for i in 0..buckets.len().min(hashes.len()) {
        buckets[i] = hashes[i] % bucket_count;
    }
}
