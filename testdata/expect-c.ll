; Hints in C, as each version of clang compiles them. LLVM's own estimate must put each call of
; rare() below 1% of its function's runs, and the program must print what it printed before.
; RUN: split-file %s %t && cd %t && clang hints.c -o plain && ./plain > want
; RUN: cd %t && check() { "$@" -S -emit-llvm -fno-discard-value-names hints.c -o in.ll && \
; RUN:   llopt -passes=expect -verify-each in.ll -o out.ll && FileCheck %s --check-prefix=GONE < out.ll && \
; RUN:   bash %S/rare-blocks.sh out.ll | FileCheck %s && "$1" -w out.ll -o new && ./new | diff want -; } && \
; RUN:   check clang-22 -O0 && check clang-22 -O0 -g && check clang-22 -O2 && check clang-22 -O2 -g && \
; RUN:   check clang-22 -O2 -Xclang -disable-llvm-passes && check clang-14 -O0 && check clang-14 -O2 && \
; RUN:   check clang-16 -O2 && check clang-19 -O0 -g

; GONE-NOT: call {{.*}}@__builtin_expect_
; CHECK: direct: rare
; CHECK: stored: rare
; CHECK: in_a_field: rare
; CHECK: wrapped: rare
; CHECK: chained: rare
; CHECK: pointer: rare
; CHECK: real: rare
; CHECK: matched: rare
; CHECK: left_by_goto: rare
; CHECK: unhinted: common

; llc moves the rare path behind the return, wherever the source has it.
; RUN: cd %t && clang -O0 -S -emit-llvm --target=x86_64-linux-gnu hints.c -o - | llopt -passes=expect | llc -O2 | FileCheck %s --check-prefix=LAYOUT
; LAYOUT-LABEL: {{^}}stored:
; LAYOUT-NOT: rare
; LAYOUT: retq
; LAYOUT: callq rare
; LAYOUT-LABEL: {{^}}unhinted:
; LAYOUT: callq rare
; LAYOUT: retq

;--- hints.c
int printf(const char *, ...);
#define KEEP __attribute__((noinline))
#define WEAK __attribute__((weak))
WEAK int __builtin_expect_(int actual, int expected) { return actual == expected; }
WEAK int __builtin_expect_ptr(const void *actual, const void *expected) { return actual == expected; }
WEAK int __builtin_expect_real(double actual, double expected) { return actual == expected; }
WEAK long __builtin_expect_gcc(long actual, long expected) { return actual; }
static int likely(int x) { return __builtin_expect_(!!x, 1); }
KEEP static int unlikely(int x) { return !likely(!x); }

KEEP void rare(int n) { printf("rare %d\n", n); }
KEEP void usual(int n) { printf("usual %d\n", n); }
KEEP void release(int *p) { usual(*p); }

KEEP void direct(int x) {
  if (__builtin_expect_(x, 1)) usual(1); else rare(1);
}
KEEP void stored(int x) {
  char failed = !__builtin_expect_(x, 1);
  usual(2);
  if (0 < failed) rare(2);
  usual(2);
}
KEEP void in_a_field(int x) {
  struct { int value; _Bool ok; } result;
  result.value = x;
  result.ok = __builtin_expect_(x, 1);
  if (!result.ok) rare(result.value);
}
KEEP void wrapped(int x) {
  if (unlikely(x > 1)) rare(3);
}
KEEP void chained(int x, int y) {
  int fine = likely(x) && likely(y > 0);
  usual(4);
  if (!fine) rare(4);
}
KEEP void pointer(const char *p) {
  if (!__builtin_expect_ptr(p, 0)) rare(5);
}
KEEP void real(double x) {
  if (!__builtin_expect_real(x, 1.0)) rare(6);
}
KEEP void matched(long x) {
  switch (__builtin_expect_gcc(x, 2)) {
  case 0: rare(7); break;
  case 2: usual(7); break;
  default: printf("other\n");
  }
}
KEEP void left_by_goto(int x) {
  {
    int guard __attribute__((cleanup(release))) = 8;
    if (unlikely(x < 0)) goto fail;
    usual(8);
  }
  return;
fail:
  rare(8);
}
KEEP void unhinted(int x) {
  if (x) rare(9);
  usual(9);
}

int main(void) {
  for (volatile int i = -1; i < 3; i++) {
    direct(i), stored(i), in_a_field(i), wrapped(i), chained(i, 2 - i), pointer(i ? 0 : "");
    real(i), matched(i), left_by_goto(i), unhinted(i);
  }
}
