use std::hint::black_box;

fn main() {
    let text = vec![b'a'; 1 << 16];
    for _ in 0..100_000 {
        black_box(kernels::count_spaces(black_box(&text)));
    }
    for _ in 0..1_500 {
        black_box(kernels::hash_twice(black_box(&text)));
    }
}
