; A function with versions keeps its ABI, its address and its unwinding, in every kind of link.
; RUN: split-file %s %t && cp %t/* . && clang++ -O2 -fPIC -c plain.cc
; RUN: llopt c++ -O2 -g -fPIC -c library.cc main.cc && nm library.o | FileCheck %s
; RUN: qemu-x86_64 --version && check() { clang++-22 -pthread "$@" -o x && qemu-x86_64 -cpu qemu64 ./x && qemu-x86_64 -cpu Haswell ./x 2>/dev/null; } && \
; RUN:   check -static main.o library.o plain.o && check -pie -fuse-ld=lld -Wl,--gc-sections,--icf=safe plain.o library.o main.o && \
; RUN:   clang++ -shared library.o -o library.so && check main.o plain.o ./library.so && nm -D library.so | not grep -E 'llopt|avx2'
; RUN: llvm-dwarfdump --verify library.o
; RUN: check() { llopt c++ -O2 -pthread -fuse-ld=lld "$@" main.cc library.cc plain.o -o x && ./x && nm x | grep avx2; } && \
; RUN:   check -flto=thin -g && check -flto -fvisibility=hidden -fsanitize=cfi -fno-sanitize-ignorelist -masm=intel

; CHECK-DAG: W _Z5scaleIjEvPT_i.avx2
; CHECK-DAG: t by_value.avx2
; CHECK-DAG: t narrow.avx2
; CHECK-DAG: t overridden.avx2
; CHECK-DAG: t call_overridden.avx2
; CHECK-DAG: t throw_after.avx2
; CHECK-DAG: t catch_after.avx2
; CHECK-DAG: t many.avx2

;--- shared.h
#define SCALE for (int i = 0; i < n; i++) a[i] *= 3 + i
struct Large { unsigned values[40]; };
typedef int Wide __attribute__((vector_size(32)));
template <class T> __attribute__((noinline)) void scale(T *a, int n) { SCALE; }
extern "C" {
Large by_value(Large large, int n);
signed char narrow(unsigned *a, int n, signed char c, unsigned short s, bool b);
double many(unsigned *a, int n, long, long, long, long, long, long, float, long double, __int128);
int variadic(unsigned *a, int n, ...), tail(unsigned *a, int n), overridden(unsigned *a, int n), call_overridden(unsigned *a, int n);
int catch_after(unsigned *a, int n), call_wide(unsigned *a, int n), aliased(unsigned *a, int n), sum_wide(Wide);
void throw_after(unsigned *a, int n), *get_library_address(), *get_plain_address();
}

;--- library.cc
#include "shared.h"
#include <stdarg.h>
#pragma clang diagnostic ignored "-Wpsabi"
Large by_value(Large large, int n) { unsigned *a = large.values; SCALE; return large; }
signed char narrow(unsigned *a, int n, signed char c, unsigned short s, bool b) { SCALE; return c / 2 + s / 1000 - 99 * b; }
double many(unsigned *a, int n, long, long, long, long, long p, long q, float f, long double l, __int128 w) { SCALE; return p - q + f + l + (long)(w >> 64); }
int variadic(unsigned *a, int n, ...) { SCALE; va_list list; va_start(list, n); int x = va_arg(list, double); va_end(list); return x; }
__attribute__((weak)) int overridden(unsigned *a, int n) { SCALE; return 1; }
int call_overridden(unsigned *a, int n) { SCALE; return overridden(a, n); }
int tail(unsigned *a, int n) { SCALE; [[clang::musttail]] return overridden(a, n); }
__attribute__((noinline)) void throw_after(unsigned *a, int n) { SCALE; throw n; }
int catch_after(unsigned *a, int n) { SCALE; try { throw_after(a, n); } catch (int x) { return x; } return 0; }
int aliased(unsigned *a, int n) __attribute__((alias("catch_after")));
int call_wide(unsigned *a, int n) { SCALE; return sum_wide(Wide{1, 2, 3, 4, 5, 6, 7, n}); }
void *get_library_address() { return (void *)scale<unsigned>; }

;--- plain.cc
#include "shared.h"
int overridden(unsigned *, int) { return 2; }
int sum_wide(Wide w) { return w[0] + w[7]; }
void *get_plain_address() { return (void *)scale<unsigned>; }

;--- main.cc
#include "shared.h"
#include <assert.h>
#include <pthread.h>
static unsigned early[40];
static volatile int count = 40;
static int get_one() { return 1; }
// The resolver runs before any relocation of a library is sure to be done.
__attribute__((noinline)) static void scale_early(unsigned *a, int n) { SCALE; }
extern "C" void *resolve() { early[39] = 1; scale_early(early, count); return (void *)get_one; }
int indirect() __attribute__((ifunc("resolve")));
__attribute__((constructor(101))) static void construct() { early[38] = 1; scale(early, count - 1); }

static void *check(void *) {
    unsigned a[40] = {};
    Large large = {};
    large.values[39] = 2;
    assert(by_value(large, count).values[39] == 84 && large.values[39] == 2);
    assert(narrow(a, count, -100, 65000, true) == -84);
    assert(many(a, count, 0, 0, 0, 0, 9, 2, .5f, .25L, (__int128)3 << 64) == 10.75);
    assert(variadic(a, count, 7.0) == 7 && tail(a, count) == 2 && call_overridden(a, count) == 2 && call_wide(a, count) == 41);
    int (*volatile pointer)(unsigned *, int) = catch_after;
    assert(pointer(a, count) == 40 && aliased(a, count) == 40);
    try { throw_after(a, count); } catch (int x) { return nullptr; }
    __builtin_trap();
}

int main() {
    pthread_t threads[4];
    for (auto &thread : threads) pthread_create(&thread, nullptr, check, nullptr);
    for (auto &thread : threads) pthread_join(thread, nullptr);
    assert(indirect() == 1 && early[39] == 42 && early[38] == 41);
    assert(get_library_address() == get_plain_address());
}
