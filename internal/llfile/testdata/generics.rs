// Pulls a good part of the standard library's generic code into one module.
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};

pub fn report(text: &str) -> String {
    let mut counts: BTreeMap<String, f64> = BTreeMap::new();
    let mut lengths = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_lowercase()).or_default() += 1.0;
        lengths.insert(word, word.chars().count());
    }
    counts.retain(|word, _| word.len() > 1);
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
    let heap: BinaryHeap<_> = lengths.values().copied().collect();
    let mut queue: VecDeque<_> = heap.into_sorted_vec().into();
    queue.make_contiguous().sort_unstable_by_key(|n| n % 7);
    let total = std::thread::spawn(move || queue.iter().sum::<usize>()).join().unwrap();
    format!("{ranked:?} {lengths:?} {total}")
}
