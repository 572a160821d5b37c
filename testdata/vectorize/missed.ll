; A loop that is not safe, or not worth it, stays as it is, and the remark gives the reason. refusals-ir.ll has the
; shapes that C does not give.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;
void effect(int);
__attribute__((const)) int pure(int);
__attribute__((returns_twice)) int setjmp(void *);

// CHECK: {{^}}calls, {{.*}}it calls `effect`, which may have effects
void calls(int *a, long n) { EACH effect(a[i]); }

// CHECK: {{^}}indirect, {{.*}}an indirect call or inline assembly
void indirect(int *a, long n, void (*g)(int)) { EACH g(a[i]); }

// CHECK: {{^}}jumps_back, {{.*}}the function calls setjmp
void jumps_back(int *a, long n, void *state) { setjmp(state); EACH a[i]++; }

// CHECK: {{^}}is_volatile, {{.*}}a volatile or atomic access
void is_volatile(volatile int *a, long n) { EACH a[i] = 1; }

// CHECK: {{^}}is_atomic, {{.*}}an atomic operation
void is_atomic(int *a, long n) { EACH __atomic_fetch_add(&a[i], 1, __ATOMIC_RELAXED); }

// CHECK: {{^}}long_double, {{.*}}the type x86_fp80
void long_double(long double *a, long n) { EACH a[i] += 1; }

// CHECK: {{^}}endless, {{.*}}it has no exit
void endless(int *a) { for (long i = 0;; i++) a[i] = i; }

// CHECK: {{^}}overlapping_stores, {{.*}}each iteration overwrites what the previous one wrote to argument 1
void overlapping_stores(char *a, long n) { EACH *(int *)(a + i) = i; }

// CHECK: {{^}}same_iteration, {{.*}}needs what the same or the previous one wrote
void same_iteration(int *a, long n) { EACH { a[i + 1] = a[i] * a[i]; a[i] = 3; *(short *)&a[i + 1] ^= 1; } }

// CHECK: {{^}}histogram, {{.*}}may read and write the same element
void histogram(int *restrict counts, u8 *a, long n) { EACH counts[a[i]] = 3 * counts[a[i]] + 1; }

// CHECK: {{^}}gathers, {{.*}}argument 1 may overlap argument 2, at indices that cannot be checked
void gathers(float *out, float *in, int *restrict at, long n) { EACH out[i] = 1 / (1 + 1 / (2 + 1 / in[at[i]])); }

// CHECK: {{^}}many_arrays, {{.*}}such pairs to check
void many_arrays(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h, long n) { EACH { a[i] += 1; b[i] += 2; c[i] += 3; d[i] += 4; e[i] += 5; f[i] += 6; g[i] += 7; h[i] += 8; } }

// CHECK: {{^}}exit_on_call, {{.*}}an exit depends on a call
long exit_on_call(int *a, long n) { EACH if (pure(a[i])) return i; return -1; }

// CHECK: {{^}}exit_on_gather, {{.*}}a load that is not consecutive
long exit_on_gather(int *a, long *at, long n) { EACH if (a[at[i]]) return i; return -1; }

// CHECK: {{^}}exit_under_guard, {{.*}}an exit depends on a conditional load
long exit_under_guard(int *a, int *b, long n) { EACH if (a[i] > 0 && b[2 * i] > 0) return i; return -1; }

// CHECK: {{^}}exit_and_nan, {{.*}}a minimum or maximum that a NaN restarts
float exit_and_nan(float *a, long n, float m) { EACH { if (a[i] == 5) break; m = m < a[i] ? m : a[i]; } return m; }

// CHECK: {{^}}exit_and_chase, {{.*}}a load that depends on the previous iteration
long exit_and_chase(int *a, long *next, long n) { long at = 0; EACH { if (a[i] < 0) break; at = next[at]; } return at; }

// CHECK: {{^}}chain, {{.*}}each iteration needs the result of the one before
unsigned chain(unsigned *a, long n) { unsigned h = 1; EACH h = (h ^ a[i]) * 16777619; return h; }

// CHECK: {{^}}only_calls, {{.*}}no faster, since its calls must be made one by one
void only_calls(int *a, long n) { EACH a[i] = pure(a[i]); }

// CHECK: {{^}}only_moves, {{.*}}no faster, since {{.*}} lane by lane
void only_moves(long *restrict out, long *a, long *at, long *to, long n) { EACH out[to[i]] = a[at[i]]; }

// CHECK: {{^}}table_exit, {{.*}}is not consecutive
long table_exit(u8 *a, u8 *table, long n) { EACH if (table[a[i] & 15]) return i; return -1; }

// CHECK: {{^}}carried_into_inner, {{.*}}an inner loop continues from the result of the previous iteration
void carried_into_inner(unsigned *a, long n) { unsigned h = 1; EACH for (long j = 0; j < n; j++) h = h * h + j; *a = h; }

// CHECK: {{^}}leaves_both, {{.*}}an inner loop jumps out of it
void leaves_both(int *restrict out, int *a, long n, long m) { EACH { for (long j = 0; j < m; j++) if (a[i + j] < 0) return; out[i] = 1; } }

// CHECK: {{^}}inner_trap, {{.*}}an inner loop may call a function that does not return
void inner_trap(int *restrict out, int *a, long n, long m) { EACH { int s = 0; for (long j = 0; j < m; j++) { if (a[i + j] < 0) __builtin_trap(); s += a[i + j]; } out[i] = s; } }

// CHECK: {{^}}inner_stores, {{.*}}an inner loop stores to more than one address
void inner_stores(unsigned *a, long n, long m) { EACH { unsigned h = i; for (long j = 0; j < m; j++) a[i * m + j * j] = h = h * h + 1; } }

// CHECK: {{^}}too_deep, {{.*}}loops are nested more than
void too_deep(unsigned *a, long n) { EACH { unsigned h = a[i]; for (long j = 0; j < n; j++) for (long k = 0; k < n; k++) for (long l = 0; l < (n ^ k); l++) h = h * h + j + k + l; a[i] = h; } }
#define X4(x) x x x x

// CHECK: {{^}}too_long, {{.*}}its body has more than
void too_long(unsigned *a, long n) { EACH { unsigned h = a[i]; X4(X4(X4(X4(X4(h = h * h + 1;))))) a[i] = h; } }

// CHECK: {{^}}too_many_loads, {{.*}}it has more than {{[0-9]+}} loads and stores
void too_many_loads(unsigned *restrict out, unsigned *a, long n) { EACH { unsigned h = 0, *p = a + i; X4(X4(X4(X4(h ^= *p++;)))) out[i] = h; } }

// CHECK: {{^}}mixed_types, {{.*}}one address is written with several types
void mixed_types(char *restrict out, int *a, long n) { EACH { *(int *)out = a[i]; if (a[i] > 3) *(short *)out = i; } }
