; Sums of narrow integers stay in narrow lanes, and hashes and checksums become lanes of a linear recurrence.
; RUN: split-file %s %t
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=X86 < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=X86 < %t/out.ll
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=X86 < %t/out.ll
; RUN: clang -O1 --target=aarch64-linux-gnu -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=SVE < %t/out.ll
; RUN: clang -O0 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-math-errno -S -emit-llvm %t/loops.c -o - | llopt -remarks -o %t/out.ll 2>&1 | FileCheck %s

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
typedef unsigned char u8;

// CHECK: {{^}}count, {{.*}}vectorized loop (sum)
// X86-LABEL: @count(
// X86: {{add|sub}} <{{[0-9]+}} x i8>
long count(u8 *a, long n) { long c = 0; EACH c += a[i] == '\n'; return c; }

// CHECK: {{^}}byte_sum, {{.*}}vectorized loop (sum)
// X86-LABEL: @byte_sum(
// X86: @llvm.x86.{{.*}}.psad.bw
// SVE-LABEL: @byte_sum(
// SVE: @llvm.aarch64.sve.udot.
unsigned byte_sum(u8 *a, long n) { unsigned s = 0; EACH s += a[i]; return s; }

// CHECK: {{^}}differences, {{.*}}vectorized loop (sum)
// X86-LABEL: @differences(
// X86: @llvm.x86.{{.*}}.psad.bw
// SVE-LABEL: @differences(
// SVE: @llvm.aarch64.sve.udot.
int differences(u8 *a, u8 *b, long n) { int s = 0; EACH s += __builtin_abs(a[i] - b[i]); return s; }

// CHECK: {{^}}short_dot, {{.*}}vectorized loop (sum)
// X86-LABEL: @short_dot(
// X86: @llvm.x86.{{.*}}.pmadd
int short_dot(short *a, short *b, long n) { int s = 0; EACH s += a[i] * b[i]; return s; }

// CHECK: {{^}}byte_dot, {{.*}}vectorized loop (sum)
// X86-LABEL: @byte_dot(
// X86: @llvm.x86.{{.*}}.pmadd
// SVE-LABEL: @byte_dot(
// SVE: @llvm.aarch64.sve.udot.
unsigned byte_dot(u8 *a, u8 *b, long n) { unsigned s = 0; EACH s += a[i] * b[i]; return s; }

// A square is never negative, so its zero extension is a sign extension too.
// CHECK: {{^}}squares, {{.*}}vectorized loop (sum)
// X86-LABEL: @squares(
// X86: @llvm.x86.{{.*}}.pmadd
unsigned long squares(u8 *a, u8 *b, long n) { unsigned long s = 0; EACH { int d = a[i] - b[i]; s += d * d; } return s; }

// CHECK: {{^}}saturating, {{.*}}vectorized loop (reduction)
// X86-LABEL: @saturating(
// X86: @llvm.uadd.sat.v
unsigned saturating(unsigned *a, long n) { unsigned s = 0; EACH s = s + a[i] < s ? -1 : s + a[i]; return s; }

// CHECK: {{^}}words, {{.*}}vectorized loop ({{.*}}first-order recurrence
long words(u8 *a, long n) { long c = 0; int inside = 0; EACH { int letter = a[i] != ' '; c += letter && !inside; inside = letter; } return c; }

// CHECK: {{^}}hash, {{.*}}vectorized loop (linear recurrence)
unsigned hash(u8 *a, long n) { unsigned h = 0; EACH h = h * 31 + a[i]; return h; }

// CHECK: {{^}}shifted_hash, {{.*}}vectorized loop (linear recurrence)
unsigned shifted_hash(u8 *a, long n) { unsigned h = 5381; EACH h = (h << 5) + h + a[i]; return h; }

// CHECK: {{^}}any_factor, {{.*}}vectorized loop (linear recurrence)
unsigned any_factor(unsigned *a, long n, unsigned k) { unsigned h = 0; EACH h = h * k + a[i]; return h; }

// CHECK: {{^}}fletcher, {{.*}}vectorized loop (sum of sums
unsigned fletcher(u8 *a, long n) { unsigned s = 0, t = 0; EACH { s += a[i]; t += s; } return s ^ t; }

// CHECK: {{^}}adler, {{.*}}vectorized loop (sum of sums, modular sum
unsigned adler(u8 *a, long n) { unsigned s = 1, t = 0; EACH { s = (s + a[i]) % 65521; t = (t + s) % 65521; } return t << 16 | s; }
