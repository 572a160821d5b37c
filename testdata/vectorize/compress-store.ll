; The values that pass a test are packed, and stored under a mask, so that no byte past the last of them is written.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=x86_64-linux-gnu -march=skylake -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,PACKS
; RUN: FileCheck %s --check-prefix=AVX2 < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,PACKS
; RUN: FileCheck %s --check-prefix=AVX512 < %t/out.ll
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,PACKS
; RUN: FileCheck %s --check-prefix=SVE < %t/out.ll
; RUN: clang -O0 --target=x86_64-linux-gnu -march=skylake -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,PACKS
; RUN: clang -O2 --target=x86_64-linux-gnu -march=skylake -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,PACKS

;--- loops.c
#define EACH for (long i = 0; i < n; i++)

// CHECK: {{^}}keep, {{.*}}vectorized loop ({{.*}}compress store
// AVX2-LABEL: @keep(
// AVX2-NOT: store <
// AVX2: @llvm.x86.avx2.permd
// AVX2: @llvm.masked.store.
// AVX2-NOT: store <
// AVX512-LABEL: @keep(
// AVX512-NOT: store <
// AVX512: @llvm.x86.avx512.mask.compress.
// AVX512: @llvm.masked.store.
// AVX512-NOT: store <
// SVE-LABEL: @keep(
// SVE-NOT: store <
// SVE: @llvm.aarch64.sve.compact.
// SVE: @llvm.masked.store.
// SVE-NOT: store <
long keep(int *restrict out, int *a, long n) { long k = 0; EACH if (a[i] > 0) out[k++] = a[i]; return k; }

// CHECK: {{^}}in_place, {{.*}}vectorized loop ({{.*}}compress store
// AVX2-LABEL: @in_place(
// AVX512-LABEL: @in_place(
// SVE-LABEL: @in_place(
long in_place(int *a, long n) { long k = 0; EACH if (a[i] > 0) a[k++] = a[i]; return k; }

// CHECK: {{^}}to_pointer, {{.*}}vectorized loop ({{.*}}compress store
float *to_pointer(float *restrict out, float *a, long n) { EACH if (a[i] > 0) *out++ = a[i]; return out; }

// PACKS: {{^}}branchless, {{.*}}vectorized loop ({{.*}}compress store
long branchless(int *restrict out, int *a, long n) { long k = 0; EACH { out[k] = a[i]; k += a[i] > 0; } return k; }
