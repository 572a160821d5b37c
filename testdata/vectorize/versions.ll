; New code is spelled as the input's version of LLVM spells it, and that version's own tools judge it.
; An intrinsic that llc does not know would show in the assembly as a call.
; RUN: split-file %s %t
; RUN: clang-14 -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   FileCheck %s --check-prefix=V14 < %t/out.ll && llvm-as-14 < %t/out.ll | llc-14 | not grep 'llvm\.'
; RUN: clang-14 -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   llvm-as-14 < %t/out.ll | llc-14 | not grep 'llvm\.'
; RUN: clang-16 -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   FileCheck %s --check-prefix=V16 < %t/out.ll && llvm-as-16 < %t/out.ll | llc-16 | not grep 'llvm\.'
; RUN: clang-16 -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   llvm-as-16 < %t/out.ll | llc-16 | not grep 'llvm\.'
; RUN: clang-19 -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   FileCheck %s --check-prefix=V19 < %t/out.ll && llvm-as-19 < %t/out.ll | llc-19 | not grep 'llvm\.'
; RUN: clang-19 -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   llvm-as-19 < %t/out.ll | llc-19 | not grep 'llvm\.'
; RUN: clang-22 -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   FileCheck %s --check-prefix=V22 < %t/out.ll && llvm-as-22 < %t/out.ll | llc-22 | not grep 'llvm\.'
; RUN: clang-22 -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -S -emit-llvm %t/loops.c -o - | llopt -o %t/out.ll && \
; RUN:   llvm-as-22 < %t/out.ll | llc-22 | not grep 'llvm\.'

; V14-DAG: @llvm.masked.load.nxv4i32.p0nxv4i32(<vscale x 4 x i32>* %{{.*}}, i32 4,
; V16-DAG: @llvm.masked.load.nxv4i32.p0(ptr %{{.*}}, i32 4,
; V19-DAG: @llvm.masked.load.nxv4i32.p0(ptr %{{.*}}, i32 4,
; V22-DAG: @llvm.masked.load.nxv4i32.p0(ptr align 4 %
; V14-DAG: @llvm.experimental.vector.reverse.
; V16-DAG: @llvm.experimental.vector.reverse.
; V19-DAG: @llvm.vector.reverse.
; V22-DAG: @llvm.vector.reverse.
; V19-DAG: @llvm.experimental.stepvector.
; V22-DAG: @llvm.stepvector.
; V19-DAG: @llvm.vector.splice.nxv4i32
; V22-DAG: @llvm.vector.splice.{{left|right}}.nxv4i32

;--- loops.c
#define EACH for (long i = 0; i < n; i++)
void reverse(int *restrict out, int *a, long n) { EACH out[i] = a[n - i] + i; }
void previous(int *restrict out, int *a, long n, int last) { EACH { out[i] = a[i] - last; last = a[i]; } }
void gather(int *restrict out, int *a, int *at, long n) { EACH out[at[i]] = a[at[i]] / 7; }
void pairs(float *restrict out, float *a, long n) { EACH { out[2 * i] = a[2 * i + 1]; out[2 * i + 1] = -a[2 * i]; } }
long keep(int *restrict out, int *a, long n) { long k = 0; EACH if (a[i] > 0) out[k++] = a[i]; return k; }
long find(short *a, long n) { EACH if (a[i] < 0) return i; return -1; }
long argmin(float *a, long n, float m) { long at = -1; EACH if (a[i] < m) { m = a[i]; at = i; } return at; }
unsigned bytes(unsigned char *a, long n) { unsigned s = 0; EACH s += a[i]; return s; }
float in_order(float *a, long n) { float s = 0; EACH s += a[i]; return s; }
