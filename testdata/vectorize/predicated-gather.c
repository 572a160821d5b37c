// A predicated gather branches around each lane. Each tests one bit of the mask, and fills a vector of 128 bits.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o %t.in.ll && llopt -verify-each -vector-width=32 %t.in.ll -o %t.out.ll
// RUN: FileCheck %s --implicit-check-not='extractelement <32 x i1>' < %t.out.ll
// RUN: clang %S/driver.c %t.in.ll -o %t.old && clang %S/driver.c %t.out.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
// CHECK: bitcast <32 x i1>
// CHECK-COUNT-32: insertelement <16 x i8>
long f(const unsigned char *keys, const unsigned char *values, long count) {
    long sum = 0;
    for (long i = 0; i < count; i++)
        if (keys[i] & 1) sum += values[keys[i] >> 1];
    return sum;
}
