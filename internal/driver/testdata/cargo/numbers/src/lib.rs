#![forbid(unsafe_code)]

llopt::reorder! {
    /// Adds in any order.
    pub fn sum(a: &[f32]) -> f32 {
        a.iter().sum()
    }
}

#[inline(never)]
pub fn mean(a: &[f32]) -> f32 {
    if llopt::unlikely(a.is_empty()) {
        panic!("no data");
    }
    sum(a) / a.len() as f32
}

#[test]
fn adds() {
    assert_eq!(sum(&[1.0; 100]), 100.0);
}
