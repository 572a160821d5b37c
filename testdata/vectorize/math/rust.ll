; approx_func! and reorder! nest in either order, and each gives only its own permission.
; RUN: rustc --edition=2021 --crate-type=rlib --crate-name=llopt -O %S/../../../rust/src/lib.rs && split-file %s %t && \
; RUN:   rustc --edition=2021 --crate-type=lib -O -Ctarget-cpu=x86-64-v3 --extern llopt=libllopt.rlib --emit=llvm-ir %t/loops.rs && \
; RUN:   llopt -verify-each -remarks loops.ll -o out.ll 2>&1 | FileCheck %s
; CHECK-DAG: {{^}}both, {{.*}}vectorized loop (reassociated sum
; CHECK-DAG: {{^}}both_reversed, {{.*}}vectorized loop (reassociated sum
; CHECK-DAG: {{^}}approximated, {{.*}}vectorized loop (ordered reduction
; CHECK-DAG: {{^}}reordered, {{.*}}loop not vectorized: it calls `exp`, whose vector form

;--- loops.rs
llopt::approx_func! { llopt::reorder! {
    #[no_mangle] pub fn both(a: &[f32]) -> f32 { a.iter().map(|x| x.tanh()).sum() }
} }
llopt::reorder! { llopt::approx_func! {
    #[no_mangle] pub fn both_reversed(a: &[f64]) -> f64 { a.iter().map(|x| x.ln()).sum() }
} }
llopt::approx_func! {
    #[no_mangle] pub fn approximated(a: &[f32], y: f32) -> f32 { a.iter().map(|x| x.powf(y) + x.cos()).sum() }
}
llopt::reorder! {
    #[no_mangle] pub fn reordered(a: &[f32]) -> f32 { a.iter().map(|x| x.exp()).sum() }
}
