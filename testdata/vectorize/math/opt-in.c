// Which calls are approximated, and what the remark says of the others.
// RUN: clang -O1 -I %S/../../../include -march=x86-64-v3 -S -emit-llvm %s -o %t.ll
// RUN: llopt -verify-each -remarks %t.ll -o %t.out.ll 2> %t.remarks && FileCheck %s < %t.remarks && FileCheck %s --check-prefix=IR < %t.out.ll
// RUN: llopt -approx-func -remarks %t.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=FLAG
// A second run changes nothing.
// RUN: llopt %t.out.ll | diff - %t.out.ll
// A vector library keeps the calls that only clang's flag allows to approximate.
// RUN: llopt cc -O2 -ffast-math -fveclib=libmvec -march=x86-64-v3 -I %S/../../../include -S %s -o - | grep _ZGVdN4v_sin
// llc would reassociate the expansion in a function with this attribute.
// RUN: clang-16 -O1 -ffast-math -I %S/../../../include -S -emit-llvm %s -o - | llopt | FileCheck %s --check-prefix=FAST
// FAST: define {{.*}}@annotated({{.*}} [[ATTRIBUTES:#[0-9]+]] {
// FAST: attributes [[ATTRIBUTES]] = {{.*}}"unsafe-fp-math"="false"
#include <llopt.h>
#include <math.h>

#define FOR(i, n) for (long i = 0; i < (n); i++)

// The call that is left only sets errno.
// CHECK: {{^}}annotated, {{.*}}vectorized loop
// IR-LABEL: @annotated(
// IR: @llvm.fma.v{{[0-9]+}}f32
// IR: math.errno:
// IR-NEXT: call float @expf
LLOPT_APPROX_FUNC void annotated(float *a, long n) { FOR(i, n) a[i] = expf(a[i]); }

// CHECK: {{^}}exact, {{.*}}loop not vectorized: it calls `sin` and `log`, whose vector form may differ in the last bits; {{.*}}LLOPT_APPROX_FUNC
// FLAG: {{^}}exact, {{.*}}vectorized loop
// IR-LABEL: @exact(
// IR-NOT: llvm.fma
// IR: ret void
void exact(double *a, long n) { FOR(i, n) a[i] = sin(a[i]) + log(a[i]); }

// CHECK: {{^}}reassociated, {{.*}}loop not vectorized: it calls `tanh`, whose vector form
LLOPT_REORDER float reassociated(const float *a, long n) {
    float sum = 0;
    FOR(i, n) sum += tanhf(a[i]);
    return sum;
}

// CHECK: {{^}}ordered, {{.*}}vectorized loop (ordered
LLOPT_APPROX_FUNC float ordered(const float *a, long n) {
    float sum = 0;
    FOR(i, n) sum += tanhf(a[i]);
    return sum;
}

// The opt-in would not help these.
// CHECK: {{^}}unknown_function, {{.*}}loop not vectorized: it calls `tgammaf`, which may have effects
void unknown_function(float *a, long n) { FOR(i, n) a[i] = tgammaf(a[i]); }

// CHECK: {{^}}not_builtin, {{.*}}loop not vectorized: it calls `expf`, which may have effects
// FLAG: {{^}}not_builtin, {{.*}}loop not vectorized: it calls `expf`, which may have effects
__attribute__((no_builtin("expf"))) void not_builtin(float *a, long n) { FOR(i, n) a[i] = expf(a[i]); }

// A function with no vectorized call keeps the library's.
// IR-LABEL: @recurrence(
// IR-NOT: llvm.fma
// IR: call float @sinf
LLOPT_APPROX_FUNC float recurrence(float x, long n) {
    FOR(i, n) x = sinf(x);
    return x;
}
