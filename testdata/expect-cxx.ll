; Hints in C++: mangled templates, references, invoke, and scopes with destructors.
; RUN: split-file %s %t && cd %t && clang++ hints.cpp -o plain && ./plain > want
; RUN: cd %t && check() { "$@" -S -emit-llvm -fno-discard-value-names hints.cpp -o in.ll && \
; RUN:   llopt -passes=expect -verify-each in.ll -o out.ll && FileCheck %s --check-prefix=GONE < out.ll && \
; RUN:   bash %S/rare-blocks.sh out.ll | FileCheck %s && "$1" -w out.ll -o new && ./new | diff want -; } && \
; RUN:   check clang++-22 -O0 && check clang++-22 -O0 -g && check clang++-22 -O2 && \
; RUN:   check clang++-22 -O2 -Xclang -disable-llvm-passes && check clang++-14 -O0

; GONE-NOT: {{call|invoke}} {{.*}}@{{.*}}__builtin_expect_
; CHECK: guarded: rare
; CHECK: by_reference: rare
; CHECK: left_by_goto: rare
; CHECK: either: rare

;--- hints.cpp
extern "C" int printf(const char *, ...);
#define KEEP extern "C" __attribute__((noinline))
template <class T> __attribute__((noinline)) bool __builtin_expect_(T actual, T expected) { return actual == expected; }
template <class T> __attribute__((noinline)) bool __builtin_expect_ref(const T &actual, const T &expected) { return actual == expected; }
inline bool unlikely(bool x) { return !__builtin_expect_(x, false); }

KEEP void rare(int n) { printf("rare %d\n", n); }
KEEP void usual(int n) { printf("usual %d\n", n); }
struct Guard {
  int n;
  ~Guard() { usual(n); }
};

KEEP void guarded(long x) {
  Guard guard{1};
  if (!__builtin_expect_(x, 1L)) rare(1);
}
KEEP void by_reference(float x) {
  if (!__builtin_expect_ref(x, 0.0f)) rare(2);
}
KEEP void left_by_goto(int x) {
  {
    Guard outer{3};
    {
      Guard inner{4};
      if (unlikely(x == 2)) goto fail;
    }
    usual(5);
  }
  return;
fail:
  rare(3);
}
KEEP void either(int x, int y) {
  const bool odd = unlikely(x == 0) || unlikely(y == 0);
  usual(6);
  if (odd) rare(6);
}

int main() {
  for (volatile int i = -1; i < 3; i = i + 1) guarded(i), by_reference(i), left_by_goto(i), either(i, i - 1);
}
