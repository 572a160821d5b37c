#[inline(never)]
pub fn count_spaces(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b' ').count()
}

#[inline(never)]
pub fn hash_twice(text: &[u8]) -> u32 {
    let mut state = 2166136261u32;
    for &byte in text {
        state = (state ^ u32::from(byte)).wrapping_mul(16777619);
    }
    text.iter().fold(state, |state, &byte| {
        state.wrapping_mul(state | 1).rotate_left(5) ^ u32::from(byte)
    })
}
