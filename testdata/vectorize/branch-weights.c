// Branch weights decide. SSE2 multiplies 32-bit lanes slowly, so vectors win only by skipping the hash.
// RUN: clang -O1 -DEXPECTED=0 -S -emit-llvm %s -o %t.unlikely.ll && clang -O1 -DEXPECTED=1 -S -emit-llvm %s -o %t.likely.ll
// RUN: llopt -multiversion=off -verify-each -remarks %t.unlikely.ll -o %t.unlikely.out.ll 2>&1 | FileCheck %s --check-prefix=UNLIKELY
// RUN: llopt -multiversion=off -remarks %t.likely.ll -o %t.likely.out.ll 2>&1 | FileCheck %s --check-prefix=LIKELY
// RUN: FileCheck %s --check-prefix=IR < %t.unlikely.out.ll && cmp %t.likely.ll %t.likely.out.ll
// RUN: clang %S/driver.c %t.unlikely.ll -o %t.old && clang %S/driver.c %t.unlikely.out.ll -o %t.new && %t.old > %t.expected && %t.new | diff %t.expected -
// UNLIKELY: vectorized loop (sum
// LIKELY: loop not vectorized: vectors would be no faster where its branches are predictable
//
// IR: {{^}}vec.body{{.*}}:
// IR-NOT: mul <
// IR: icmp eq <4 x i32>
// IR-NOT: mul <
// IR: br i1
// IR: mul <4 x i32>
long f(const unsigned *keys, const unsigned *values, long count) {
    long sum = 0;
    for (long i = 0; i < count; i++)
        if (__builtin_expect(keys[i] % 32 == 0, EXPECTED)) {
            unsigned hash = values[i];
#pragma clang loop unroll(full)
            for (int round = 0; round < 24; round++) hash *= 0x9e3779b1, hash ^= hash >> 15;
            sum += hash;
        }
    return sum;
}
