; Rust's fixed-size arrays and chunks give a block and a pixel loop.
; RUN: split-file %s %t
; RUN: rustc -O --crate-type=lib --target=x86_64-unknown-linux-gnu -C panic=abort -C no-vectorize-loops -C no-vectorize-slp --emit=llvm-ir %t/kernels.rs -o %t/in.ll
; RUN: llopt -verify-each -remarks %t/in.ll -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -w %S/../driver.c %t/in.ll -o %t/old && clang -w %S/../driver.c %t/out.ll -o %t/new && %t/old > %t/expected && %t/new | diff %t/expected -
; CHECK-DAG: average_block{{.*}} vectorized {{block .|loop .unrolled, }}packed
; CHECK-DAG: convert_to_gray{{.*}} vectorized loop (packed

;--- kernels.rs
#![no_std]

#[inline(never)]
fn average_block(out: &mut [[u8; 16]; 4], input: &[[u8; 4]; 4]) {
    for (out_row, input_row) in out.iter_mut().zip(input) {
        for (x, y) in out_row.iter_mut().zip(input_row) {
            *x = ((*x as u32 + *y as u32 + 1) >> 1) as u8;
        }
    }
}

#[inline(never)]
fn convert_to_gray(out: &mut [u8], pixels: &[[u8; 4]]) {
    for (gray, [r, g, b, _]) in out.iter_mut().zip(pixels) {
        *gray = ((38 * *r as u32 + 75 * *g as u32 + 15 * *b as u32 + 64) >> 7) as u8;
    }
}

#[no_mangle]
pub unsafe extern "C" fn f(a: *mut u8, b: *const u8, n: usize) -> i64 {
    convert_to_gray(core::slice::from_raw_parts_mut(a, n), core::slice::from_raw_parts(b.cast(), n));
    average_block(&mut *a.cast(), &*b.cast());
    0
}
