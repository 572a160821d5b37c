// LLVM carries the extremes in phis, and leaves only their stores in the loop. The vector code starts
// from those phis' values, so it needs no precondition on them.
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll && llopt -verify-each -vector-width=4 -print-vplan %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: clang %S/driver.c %t.in.ll -o %t.old && clang %S/driver.c %t.out.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
// CHECK: promote-invariant-addresses, drop-redundant-phis
// CHECK-NOT: precondition v
// CHECK: vplan:
long f(int *restrict extremes, const int *restrict values, long count) {
    for (long i = 0; i < count; i++) {
        if (values[i] < extremes[0]) extremes[0] = values[i];
        if (values[i] > extremes[1]) extremes[1] = values[i];
    }
    return 0;
}
