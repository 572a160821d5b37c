// The last round of a 256-bit scan joins two halves. For a single shuffle, llc would insert into an undefined
// register and blend, and that register may be the one that holds the carry.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each | llc -O2 | FileCheck %s --implicit-check-not=vpblendd
// CHECK: vinserti128
void write_prefix_sums(unsigned *restrict out, const unsigned *in, long count) {
    unsigned sum = 0;
    for (long i = 0; i < 8 * count; i++) out[i] = sum += in[i];
}
