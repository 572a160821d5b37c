#[inline(never)]
fn find(a: &[u32], key: u32) -> Option<usize> {
    a.iter().position(|&x| x == key)
}

fn main() {
    twice::twice!(println!(env!("GREETING")););
    let keys: Vec<u32> = (0..300).map(|i| i * i).collect();
    // Small whole numbers add up to the same float in any order.
    let floats: Vec<f32> = keys.iter().map(|&k| (k % 7) as f32).collect();
    for n in 0..=keys.len() {
        println!("{} {:?}", numbers::sum(&floats[..n]), find(&keys[..n], 77 * 77));
    }
    std::panic::set_hook(Box::new(|_| ()));
    println!("{}", std::panic::catch_unwind(|| numbers::mean(&[])).is_err());
}
