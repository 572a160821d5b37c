; Generic code in C, C++ and Rust. Calls of dead() must go, and the program must print what it printed before.
; RUN: split-file %s %t
; RUN: cd %t && check() { "$@" -S -emit-llvm -o in.ll && llopt -passes=deadbb -verify-each in.ll -o out.ll && \
; RUN:   FileCheck %s < out.ll && "$1" -w in.ll -o plain && ./plain > want && "$1" -w out.ll -o new && ./new | diff want -; } && \
; RUN:   for flags in -O0 '-O0 -g' -O2 '-O2 -g -Xclang -disable-llvm-passes'; do \
; RUN:     check clang-22 $flags generic.c && check clang++-22 $flags generic.cpp || exit; done && \
; RUN:   check clang-14 -O0 -g generic.c && check clang++-14 -O0 generic.cpp && check clang-16 -O0 -g generic.c && check clang++-19 -O0 -g generic.cpp
; RUN: rustc --version && cd %t && check() { rustc --crate-type=lib --emit=llvm-ir -Cpanic=abort -Ccodegen-units=1 "$@" generic.rs -o in.ll && \
; RUN:   llopt -passes=deadbb -verify-each in.ll -o out.ll && FileCheck %s < out.ll && clang-22 -w main.c in.ll -o plain && ./plain > want && \
; RUN:   clang-22 -w main.c out.ll -o new && ./new | diff want -; } && \
; RUN:   check -Copt-level=0 && check -Copt-level=0 -g && check -O && check -O -Cno-prepopulate-passes

; CHECK-NOT: {{call|invoke}} {{.*}}@dead(
; CHECK: {{call|invoke}} {{.*}}@live(
; CHECK-NOT: {{call|invoke}} {{.*}}@dead(

; A debugger still finds the variables of a function that changed.
; RUN: cd %t && clang -O0 -g -S -emit-llvm -fno-discard-value-names generic.c -o - | llopt -passes=deadbb | FileCheck %s --check-prefix=DEBUG
; DEBUG-LABEL: define {{.*}}@locals(
; DEBUG: #dbg_declare(ptr %width,
; DEBUG: store i32 4, ptr %width

;--- generic.c
#include <setjmp.h>
int printf(const char *, ...);
__attribute__((noinline)) void dead(int n) { printf("dead %d\n", n); }
__attribute__((noinline)) void live(int n) { printf("live %d\n", n); }

struct options { int verbose; short level; const char *name; };
static const int widths[] = {1, 2, 4};
static int width_of(int kind) { return widths[kind]; }
static void helper(int n) { dead(n); }

void locals(int n) {
  int width = sizeof(float);
  if (width == 8) helper(n); else live(n);
  switch (width_of(1) * width) {
  case 8: live(8); break;
  default: dead(8);
  }
  for (int i = 0; i < n; i++)
    if (width > 4) dead(i);
}

void fields(int n) {
  struct options quiet = {0};
  struct { short low, high; } range = {1, 3};
  quiet.level = n;
  if (quiet.verbose || quiet.name || range.high != 3) dead(1);
  if (quiet.level) live(1);
}

static jmp_buf resume;
static void jump(void) { longjmp(resume, 1); }
void jumps(void) {
  volatile int stage = 0;
  setjmp(resume);
  if (stage) { live(2); return; }
  stage = 1;
  jump();
}

void computed(int n) {
  static void *const targets[] = {&&even, &&odd};
  int trace = 0;
  if (trace) dead(3);
  goto *targets[n & 1];
even:
  live(4);
odd:
  live(5);
}

int main(void) {
  for (int i = 0; i < 3; i++) locals(i), fields(i), jumps(), computed(i);
}

;--- generic.cpp
extern "C" int printf(const char *, ...);
extern "C" __attribute__((noinline)) void dead(int n) { printf("dead %d\n", n); }
extern "C" __attribute__((noinline)) void live(int n) { printf("live %d\n", n); if (n == 2) throw n; }

template <class T> struct Traits {
  static int size() { return sizeof(T); }
  bool isWide() const { return size() > 4; }
};
struct Guard {
  ~Guard() { printf("released\n"); }
};
template <class T> void wide(T x) {
  Guard guard;
  dead(x);
}
template <class T> void visit(T x) {
  Guard guard;
  Traits<T> traits;
  try {
    if (traits.isWide()) wide(x);
    else if (Traits<T>::size() == 1) dead(1);
    else live(x);
  } catch (int n) {
    printf("caught %d\n", n);
  }
}

int main() {
  for (int i = 0; i < 4; i++) visit(i), visit<short>(i);
}

;--- generic.rs
#![no_std]
extern "C" {
    fn dead(n: i32);
    fn live(n: i32);
}

trait Kind {
    fn signed() -> bool;
}
impl Kind for u32 {
    fn signed() -> bool { false }
}

unsafe fn visit<T: Kind>(n: i32) {
    let mode = if T::signed() { Some(n) } else { None };
    match core::mem::size_of::<T>() {
        4 => live(n),
        _ => dead(n),
    }
    if let Some(x) = mode { dead(x) }
}

#[no_mangle]
pub unsafe extern "C" fn run(n: i32) {
    visit::<u32>(n)
}

;--- main.c
int printf(const char *, ...);
void run(int);
void dead(int n) { printf("dead %d\n", n); }
void live(int n) { printf("live %d\n", n); }
int main(void) { run(1), run(2); }
