; Hints in Rust: generic instances, a wrapper, a match, and a constant argument that LLVM removes.
; RUN: split-file %s %t
; RUN: rustc --version && cd %t && check() { rustc --crate-type=lib --emit=llvm-ir -Cpanic=abort -Ccodegen-units=1 "$@" hints.rs -o in.ll && \
; RUN:   llopt -passes=expect -verify-each in.ll -o out.ll && FileCheck %s --check-prefix=GONE < out.ll && \
; RUN:   bash %S/rare-blocks.sh out.ll | FileCheck %s && clang-22 -w main.c in.ll -o plain && ./plain > want && \
; RUN:   clang-22 -w main.c out.ll -o new && ./new | diff want -; } && \
; RUN:   check -Copt-level=0 && check -Copt-level=0 -g && check -O && check -O -Cno-prepopulate-passes

; GONE-NOT: call {{.*}}@{{.*}}__builtin_expect_
; CHECK-DAG: generic: rare
; CHECK-DAG: real: rare
; CHECK-DAG: wrapped: rare
; CHECK-DAG: matched: rare

;--- hints.rs
#![no_std]
extern "C" {
    fn rare(n: i32);
    fn usual(n: i32);
}

#[inline(never)]
fn __builtin_expect_<T: PartialEq + Copy>(actual: T, expected: T) -> bool {
    actual == expected
}

fn is_zero(x: i64) -> bool {
    __builtin_expect_(x, 0)
}

#[no_mangle]
pub unsafe extern "C" fn generic(x: i32) {
    if __builtin_expect_(x, 1) { usual(1) } else { rare(1) }
}

#[no_mangle]
pub unsafe extern "C" fn real(x: f64) {
    if !__builtin_expect_(x, 2.0) { rare(2) }
}

#[no_mangle]
pub unsafe extern "C" fn wrapped(x: i64) {
    let failed = !is_zero(x);
    usual(3);
    if failed { rare(3) }
}

#[no_mangle]
pub unsafe extern "C" fn matched(x: i32, y: i32) {
    match (__builtin_expect_(x, y), y) {
        (true, 0) => usual(4),
        (true, _) => usual(5),
        (false, _) => rare(4),
    }
}

;--- main.c
int printf(const char *, ...);
void generic(int), real(double), wrapped(long), matched(int, int);
void rare(int n) { printf("rare %d\n", n); }
void usual(int n) { printf("usual %d\n", n); }
int main(void) {
  for (int i = -1; i < 3; i++) generic(i), real(i), wrapped(i), matched(i, i & 1);
}
