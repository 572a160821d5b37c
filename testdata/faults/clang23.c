// With clang 23, functions with its float literals are vectorized, and nothing is printed.
// RUN: LLOPT_CLANG=%clang23 llopt cc -O2 -c %s 2>log && ! test -s log
// RUN: LLOPT_CLANG=%clang23 llopt cc -mllopt -remarks -O2 -march=x86-64-v3 -c %s 2>&1 | grep -c 'vectorized loop' | grep -x 4
// RUN: %clang23 -O1 -fno-ident -S -emit-llvm %s -o - | llopt -remarks 2>log | %clang23 -w -c -x ir - -o x.o && grep -c 'vectorized loop' log | grep -x 4
int find_above_tenth(const float *a, int n) { for (int i = 0; i < n; i++) if (a[i] > 0.1f) return i; return n; }
int find_above_third(const float *a, int n) { for (int i = 0; i < n; i++) if (a[i] > 1.0f / 3) return i; return n; }
int find_above_pi(const double *a, int n) { for (int i = 0; i < n; i++) if (a[i] > 3.141592653589793) return i; return n; }
float find_minimum(const float *a, int n) { float m = __builtin_inff(); for (int i = 0; i < n; i++) if (a[i] < m) m = a[i]; return m; }
