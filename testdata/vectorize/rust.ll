; Rust as it is written.
; RUN: split-file %s %t
; RUN: rustc -O --crate-type=lib --target=x86_64-unknown-linux-gnu -C target-cpu=x86-64-v3 -C no-vectorize-loops -C no-vectorize-slp --emit=llvm-ir %t/loops.rs -o %t/in.ll
; RUN: llopt -remarks %t/in.ll -o %t/out.ll 2> %t/remarks && sort %t/remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll

;--- loops.rs
// The remarks are sorted, so the functions are in alphabetical order.

// CHECK: {{^}}chunks, {{.*}}vectorized loop (table look-up, interleaved access)
#[no_mangle]
pub fn chunks(out: &mut [u8], a: &[u8]) {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    for (pair, x) in out.chunks_mut(2).zip(a) {
        pair[0] = DIGITS[(x >> 4) as usize];
        pair[1] = DIGITS[(x & 15) as usize];
    }
}

// CHECK: {{^}}enumerate, {{.*}}vectorized loop (argmin/argmax)
#[no_mangle]
pub fn enumerate(a: &[f32]) -> usize {
    let (mut at, mut least) = (0, f32::INFINITY);
    for (i, &x) in a.iter().enumerate() {
        if x < least { (at, least) = (i, x) }
    }
    at
}

// CHECK: {{^}}inclusive, {{.*}}vectorized loop (sum)
#[no_mangle]
pub fn inclusive(a: &[u32], last: usize) -> u32 {
    let mut sum = 0u32;
    for i in 0..=last { sum = sum.wrapping_add(a[i]) }
    sum
}

// The old loop stays, to panic at the same element.
// CHECK: {{^}}indexing, {{.*}}vectorized loop (element-wise)
// IR-LABEL: @indexing(
// IR-DAG: store <8 x i32>
// IR-DAG: panic_bounds_check
#[no_mangle]
pub fn indexing(out: &mut [u32], a: &[u32], n: usize) {
    for i in 0..n { out[i] = a[i] ^ 5 }
}

// CHECK: {{^}}iter_max, {{.*}}vectorized loop (argmin/argmax)
// IR-LABEL: @iter_max(
#[no_mangle]
pub fn iter_max(a: &[i32]) -> Option<&i32> { a.iter().max() }

// CHECK: {{^}}marked, {{.*}}vectorized loop (reassociated sum)
#[no_mangle]
pub fn marked(a: &[f32]) -> f32 {
    unsafe { std::arch::asm!("/* vectorization */", options(nomem, nostack, preserves_flags)) };
    a.iter().sum()
}

// CHECK: {{^}}rev, {{.*}}vectorized loop (early exit)
#[no_mangle]
pub fn rev(a: &[i32]) -> Option<usize> { a.iter().rev().position(|&x| x < 0) }

// CHECK: {{^}}saturating, {{.*}}vectorized loop (element-wise)
#[no_mangle]
pub fn saturating(out: &mut [u8], a: &[f32]) {
    for (o, &x) in out.iter_mut().zip(a) { *o = o.saturating_add(x as u8) }
}

// CHECK: {{^}}step_by, {{.*}}vectorized loop (reduction, interleaved access)
#[no_mangle]
pub fn step_by(a: &[u32]) -> u32 { a.iter().step_by(2).fold(0, |s, x| s ^ x) }

// CHECK: {{^}}windows, {{.*}}vectorized loop ({{.*}}early exit
#[no_mangle]
pub fn windows(a: &[i32]) -> bool { a.windows(2).all(|w| w[0] <= w[1]) }
