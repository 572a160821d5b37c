; Minima, their positions and last values are exact, so they need no opt-in, and no float gains a fast-math flag.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: not grep -wE "fast|nnan|ninf|nsz|reassoc" %t/out.ll

;--- loops.c
#define EACH for (long i = 0; i < n; i++)

// CHECK: {{^}}min_if, {{.*}}vectorized loop (min/max reduction)
float min_if(float *a, long n, float m) { EACH if (a[i] < m) m = a[i]; return m; }

// Here a NaN wins, and the search starts over after it.
// CHECK: {{^}}max_ternary, {{.*}}vectorized loop (min/max reduction)
float max_ternary(float *a, long n, float m) { EACH m = m > a[i] ? m : a[i]; return m; }

// CHECK: {{^}}min_call, {{.*}}vectorized loop ({{(min/max )?reduction}})
float min_call(float *a, long n, float m) { EACH m = __builtin_fminf(m, a[i]); return m; }

// CHECK: {{^}}argmin, {{.*}}vectorized loop (argmin/argmax)
long argmin(int *a, long n, int m) { long at = -1; EACH if (a[i] < m) { m = a[i]; at = i; } return at; }

// CHECK: {{^}}last_argmax, {{.*}}vectorized loop (argmin/argmax)
long last_argmax(float *a, long n, float m) { long at = -1; EACH if (a[i] >= m) { m = a[i]; at = i; } return at; }

// CHECK: {{^}}nearest, {{.*}}vectorized loop (argmin/argmax)
long nearest(float *a, long n, float x, float m) { long at = -1; EACH { float d = __builtin_fabsf(a[i] - x); if (d < m) { m = d; at = i; } } return at; }

// CHECK: {{^}}argmin_by_index, {{.*}}vectorized loop (argmin/argmax)
long argmin_by_index(int *a, long n) { long at = 0; EACH if (a[i] < a[at]) at = i; return at; }

// CHECK: {{^}}last_index, {{.*}}vectorized loop (find-last reduction)
long last_index(int *a, long n) { long at = -1; EACH if (a[i] > 3) at = i; return at; }

// CHECK: {{^}}last_value, {{.*}}vectorized loop (find-last reduction)
int last_value(int *a, long n) { int v = 0; EACH if (a[i] & 1) v = a[i]; return v; }

// CHECK: {{^}}guarded_min, {{.*}}vectorized loop (reduction)
int guarded_min(int *a, long n, int m) { EACH if (a[i] > 0 && a[i] < m) m = a[i]; return m; }
