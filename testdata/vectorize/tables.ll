; A small table is held in registers, on each target that has a byte shuffle.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=PSHUFB < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v2 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=PSHUFB < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=znver4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=VBMI < %t/out.ll
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=TBL < %t/out.ll
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=TBL < %t/out.ll
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -speculative-loads=page -remarks -o %t/out.ll 2>&1 | FileCheck %s

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;
static const u8 digits[] = "0123456789abcdef";
extern u8 weights[16];
extern const u8 letters[64];

// CHECK: {{^}}hex, {{.*}}vectorized loop (table look-up, interleaved access)
// PSHUFB-LABEL: @hex(
// PSHUFB: .pshuf.b
// TBL-LABEL: @hex(
// TBL: @llvm.aarch64.{{.*}}.tbl
void hex(u8 *restrict out, u8 *a, long n) { EACH { out[2 * i] = digits[a[i] >> 4]; out[2 * i + 1] = digits[a[i] & 15]; } }

// CHECK: {{^}}from_argument, {{.*}}vectorized loop (table look-up)
// PSHUFB-LABEL: @from_argument(
// PSHUFB: .pshuf.b
// TBL-LABEL: @from_argument(
// TBL: @llvm.aarch64.{{.*}}.tbl
void from_argument(u8 *restrict out, u8 *a, u8 *table, long n) { EACH out[i] = table[a[i] & 15]; }

// CHECK: {{^}}into_sum, {{.*}}vectorized loop (sum, table look-up)
// PSHUFB-LABEL: @into_sum(
// TBL-LABEL: @into_sum(
unsigned into_sum(u8 *a, long n) { unsigned s = 0; EACH s += weights[a[i] & 15]; return s; }

// CHECK: {{^}}into_search, {{.*}}vectorized loop (early exit, table look-up)
long into_search(u8 *a, long n) { EACH if (weights[a[i] >> 4] == 3) return i; return -1; }

// CHECK: {{^}}sixty_four, {{.*}}vectorized loop (table look-up)
// VBMI-LABEL: @sixty_four(
// VBMI: @llvm.x86.avx512.permvar.qi
void sixty_four(u8 *restrict out, u8 *a, long n) { EACH out[i] = letters[a[i] & 63]; }
