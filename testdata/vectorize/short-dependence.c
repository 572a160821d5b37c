// A vector load of what was just stored waits for longer than scalar code takes, though it would be legal.
// RUN: clang -O1 -DDISTANCE=11  -S -emit-llvm %s -o %t.11.ll && llopt -remarks %t.11.ll -o %t.11.out.ll 2>&1 | FileCheck %s -DDISTANCE=11  --check-prefix=SHORT
// RUN: clang -O1 -DDISTANCE=9 -S -emit-llvm %s -o %t.9.ll && llopt -remarks %t.9.ll -o %t.9.out.ll 2>&1 | FileCheck %s -DDISTANCE=9 --check-prefix=SHORT
// RUN: cmp %t.11.ll %t.11.out.ll && cmp %t.9.ll %t.9.out.ll
// SHORT: loop not vectorized: an iteration needs what was written [[DISTANCE]] iterations before, so each vector load would wait for a store
//
// Only the cost is against it: a forced VF gives the same results.
// RUN: llopt -verify-each -remarks -vector-width=8 %t.9.ll -o %t.forced.ll 2>&1 | FileCheck %s
// RUN: clang %S/driver.c %t.9.ll -o %t.old && clang %S/driver.c %t.forced.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
//
// A longer distance pays.
// RUN: clang -O1 -DDISTANCE=32 -S -emit-llvm %s -o %t.32.ll && llopt -verify-each -remarks %t.32.ll -o %t.32.out.ll 2>&1 | FileCheck %s
// RUN: clang %S/driver.c %t.32.ll -o %t.old && clang %S/driver.c %t.32.out.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
// CHECK: remark: vectorized loop
long f(unsigned *restrict sums, const unsigned *values, long count) {
    for (long i = DISTANCE; i < count; i++) sums[i] = sums[i - DISTANCE] + values[i];
    return 0;
}
