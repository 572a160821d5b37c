// The mask of a load is made from the conjuncts of its predicate, and here one of those is also a guard's work.
// If it went under that guard, the guard and the load would each need the other first.
// RUN: clang -O2 -march=x86-64-v3 -S -emit-llvm %s -o %t.in.ll && llopt -verify-each -remarks %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: llopt -verify-each -vector-width=8 %t.in.ll -o %t.forced.ll
// CHECK: remark: {{loop not vectorized|vectorized loop}}
unsigned update_rows(int *triples, int *limits, int *divisors, int *out, unsigned *restrict keys, int count, int threshold) {
    unsigned *minimum = keys;
    limits += (long)count - 1;
    for (int i = 0; i < count; i++, triples += 3, limits--, divisors++, out++) {
        if (*limits > triples[1] && triples[1] >= threshold && triples[0] != threshold) *limits = triples[1] >> 1;
        int quotient = *divisors > 0 ? *limits / *divisors : 1, sum = quotient + (unsigned)triples[2];
        *out = sum < quotient ? -1 : sum;
        *out = triples[2] != 0 ? *out % triples[2] : -1;
        if (keys[i] <= *minimum) minimum = &keys[i];
    }
    return *minimum;
}
