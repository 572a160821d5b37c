; At -O2, LLVM has already unrolled or vectorized the loops.
; RUN: split-file %s %t
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=IR < %t/out.ll
; RUN: clang -O2 --target=x86_64-linux-gnu -S -emit-llvm %t/loops.c -o - | llopt -multiversion=off -remarks -o %t/out.ll 2>&1 | FileCheck %s --check-prefix=SSE2
;
; In a build, LLVM's vectorizer is still to come.
; RUN: LLOPT_FLAGS="-remarks -multiversion=off" && export LLOPT_FLAGS && llopt cc -O2 --target=x86_64-linux-gnu -c %t/loops.c -o %t/loops.o 2>&1 | FileCheck %s --check-prefix=BUILD

;--- loops.c
#define EACH for (long i = 0; i < n; i++)

// The unrolled loop and its remainder are one loop again, with plain vector loads.
// CHECK: {{^}}unrolled, {{.*}}vectorized loop (reassociated sum)
// CHECK-NOT: {{^}}unrolled, {{.*}}remark
// IR-LABEL: @unrolled(
// IR: load <8 x float>
__attribute__((annotate("vectorization"))) float unrolled(float *a, long n) { float s = 0; EACH s += a[i]; return s; }

// CHECK: {{^}}count, {{.*}}vectorized loop (sum){{.*}}it replaces LLVM's vector loop
// IR-LABEL: @count(
// IR: {{add|sub}} <32 x i8>
long count(char *a, long n) { long c = 0; EACH c += a[i] == 10; return c; }

// SSE2: {{^}}ordinary, {{.*}}left as it is: LLVM has vectorized it as well as llopt would
// BUILD: left as it is: it is left to LLVM's vectorizer{{.*}}ordinary
int ordinary(int *a, long n) { int x = 0; EACH x ^= a[i] * a[i]; return x; }

// CHECK: {{^}}scatter, {{.*}}left as it is: LLVM has vectorized it, and llopt's own plan fails because
void scatter(int *restrict out, int *a, int *at, long n) { EACH out[at[i]] = a[i]; }
