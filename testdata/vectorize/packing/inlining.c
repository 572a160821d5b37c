// Calls that LLVM leaves are inlined where the rows or the iterations then share vectors.
// RUN: clang -O1 -g -march=x86-64-v3 -mllvm -inline-threshold=-100000 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: grep -E 'inlined|it calls' %t.remarks | FileCheck %s --implicit-check-not=inlined
// RUN: clang -O1 -DNEEDS_AVX2 %S/driver.c %t.ll -o %t && %t
// RUN: clang -O1 --target=aarch64-linux-gnu -mllvm -inline-threshold=-100000 -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %S/driver.c %t.ll -o %t && qemu-aarch64 %t
#include "kernel.h"

static void mix_row(int16_t *out, const int16_t *in) {
    int sums[4], differences[4];
    UNROLLED(i, 4) sums[i] = in[8 * i] + in[8 * (7 - i)], differences[i] = in[8 * i] - in[8 * (7 - i)];
    UNROLLED(i, 4) out[16 * i] = (sums[i] * 181 + sums[3 - i] * 75) >> 8, out[16 * i + 8] = (differences[i] * 251 - differences[3 - i] * 50) >> 8;
}

// CHECK-DAG: inlined `mix_row`{{.*}} in transform_in_loop]
KERNEL(transform_in_loop, int16_t, int16_t, ROLLED(x, 8) mix_row(out + x, in + x))

// CHECK-DAG: inlined `mix_row`{{.*}} in transform_unrolled]
KERNEL(transform_unrolled, int16_t, int16_t, UNROLLED(x, 8) mix_row(out + x, in + x); ROLLED(i, n) second[i] += 1)

static int limit(int x, int bound) {
    if (x > bound) return bound;
    return x < -bound ? -bound : x;
}

static void soften(uint8_t *pixel, int neighbour) {
    int step = limit(neighbour - *pixel, 9);
    *pixel += step / 2;
}

// CHECK-DAG: inlined `soften`{{.*}} in nested_calls]
KERNEL(nested_calls, uint8_t, uint8_t, ROLLED(i, n) soften(out + i, in[i]))

static int16_t accumulate(int16_t *restrict total, const int16_t *restrict term) { return *total += *term; }

// The callee's restrict holds within one call only.
// CHECK-DAG: inlined `accumulate`{{.*}} in restricted_callee]
KERNEL(restricted_callee, int16_t, int16_t, ROLLED(i, n) {
    int16_t term = in[i];
    second[i] = accumulate(out + i, &term);
})

static uint32_t scramble(uint32_t state, const uint32_t *word) { return (state ^ *word) * 2654435761u >> 3; }

// The loop would stay scalar, so it keeps its call.
// CHECK-DAG: it calls `scramble`, which may have effects [vectorize, in serial]
KERNEL(serial, uint32_t, uint32_t, uint32_t state = 1; ROLLED(i, n) out[i] = state = scramble(state, in + i))

__attribute__((weak)) void replaceable(uint8_t *x) { *x += 3; }

// CHECK-DAG: it calls `replaceable`{{.*}} in interposable]
KERNEL(interposable, uint8_t, uint8_t, ROLLED(i, n) replaceable(out + i))

__attribute__((noinline)) static void pinned(uint8_t *x) { *x += 3; }

// CHECK-DAG: it calls `pinned`, which may have effects; make the compiler inline it [vectorize, in not_inlinable]
KERNEL(not_inlinable, uint8_t, uint8_t, ROLLED(i, n) pinned(out + i))
