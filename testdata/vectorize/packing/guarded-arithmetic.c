// Each test guards a division by zero or a shift by the full width. Those fold to the constant
// of the other arm, but the instruction gives another value, so the test must stay.
// RUN: clang -O1 -S -emit-llvm %s -o - | llopt -verify-each -remarks -vector-width=8 -o %t.ll 2>&1 | FileCheck %s
// RUN: clang %S/driver.c %t.ll -o %t && %t
#include "kernel.h"

// CHECK: divide, {{.*}} vectorized loop
KERNEL(divide, uint32_t, uint32_t, ROLLED(i, n) out[i] = in[i] + (stride ? 1000 / stride : 0))

// CHECK: mask_low_bits, {{.*}} vectorized loop
KERNEL(mask_low_bits, uint64_t, uint64_t, long bits = stride & 31; ROLLED(i, n) out[i] = in[i] + (bits ? 0x123456789abcdefull >> (64 - bits) : 0))

// CHECK: divide_above_one, {{.*}} vectorized loop
KERNEL(divide_above_one, uint64_t, uint64_t, unsigned long count = stride; ROLLED(i, n) out[i] = in[i] + (count < 2 ? count * 1000 : 1000 / count))

// CHECK: mask_block, {{.*}} vectorized block
KERNEL(mask_block, uint64_t, uint64_t, long bits = stride & 31; UNROLLED(i, 8) out[i] = in[i] + (bits ? 0x123456789abcdefull >> (64 - bits) : 0))
