// A short run in the original loop is spared the cost of the vector code beside it.
// RUN: llopt clang-22 -O3 -march=x86-64-v3 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck %s
#include <stddef.h>

// Only the private copies need the upper bits of the registers cleared.
// CHECK-LABEL: @count_bytes(
// CHECK: @llvm.stackrestore
// CHECK-NEXT: @llvm.x86.avx.vzeroupper
void count_bytes(unsigned *counts, const unsigned char *bytes, size_t n) {
    for (size_t i = 0; i < n; i++) counts[bytes[i]]++;
}

// The original loop of a plan with windows is unrolled, as it is without llopt.
// CHECK-LABEL: @expand_bits(
// CHECK-DAG: @llvm.x86.avx.vzeroupper
// CHECK-DAG: %xtraiter
void expand_bits(unsigned char *flags, const unsigned char *bitmap, size_t n) {
    for (size_t i = 0; i < n; i++) flags[i] = bitmap[i / 8] >> i % 8 & 1;
}
