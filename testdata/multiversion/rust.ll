; A release build of a crate has versions, and a panic unwinds through them.
; RUN: split-file %s %t && rustc --version && cd %t && llopt cargo build --quiet --offline --release && nm target/release/versions | grep 'scale.*avx2'
; RUN: qemu-x86_64 -cpu qemu64 %t/target/release/versions && qemu-x86_64 -cpu Haswell %t/target/release/versions

;--- Cargo.toml
[package]
name = "versions"
version = "0.1.0"
edition = "2021"

;--- src/main.rs
use std::hint::black_box;

#[inline(never)]
fn scale(a: &mut [u32], index: usize) -> u32 {
    for x in a.iter_mut() {
        *x = x.wrapping_mul(*x) ^ 1;
    }
    a[index]
}

fn main() {
    assert_eq!(scale(black_box(&mut [3; 100]), black_box(99)), 8);
    assert!(std::panic::catch_unwind(|| scale(black_box(&mut [3; 100]), black_box(100))).is_err());
}
