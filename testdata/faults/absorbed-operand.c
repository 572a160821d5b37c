// A key, an address or a test that needs more than the best element is no function of it, although its first value absorbs the rest.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks && clang %t.ll -o %t.new && %t.new > %t.actual
// RUN: clang %s -o %t.old && %t.old | diff - %t.actual
#include <stdio.h>

#define NOINLINE __attribute__((noinline))

// CHECK: find_scaled_maximum, {{.*}}vectorized loop (argmin/argmax)
NOINLINE int find_scaled_maximum(const int *values, int weight, long count) {
    int best = 0;
    for (long i = 0; i < count; i++)
        if (values[i] * weight > best * weight) best = values[i];
    return best;
}

// CHECK: find_weighted_maximum, {{.*}}loop not vectorized
NOINLINE int find_weighted_maximum(const int *values, const int *weights, long count) {
    int best = 0;
    for (long i = 0; i < count; i++)
        if (values[i] * weights[i] > best * weights[i]) best = values[i];
    return best;
}

// CHECK: find_masked_index, {{.*}}loop not vectorized
NOINLINE long find_masked_index(const int *values, long count) {
    long best = 0;
    for (long i = 0; i < count; i++)
        if (values[i] < values[best & i]) best = i;
    return best;
}

// CHECK: find_recent_minimum, {{.*}}loop not vectorized
NOINLINE long find_recent_minimum(const int *values, long count) {
    long best = -100;
    int least = 0;
    for (long i = 0; i < count; i++)
        if (best < i - 10 || values[i] < least) best = i, least = values[i];
    return best;
}

int main(void) {
    int values[300], weights[300];
    unsigned state = 1;
    for (long count = 0; count <= 300; count += 5) {
        for (int i = 0; i < 300; i++) {
            state = state * 1664525 + 1013904223;
            values[i] = state >> 22, weights[i] = (state >> 8 & 63) + 1;
        }
        printf("%d %d %ld %ld\n", find_scaled_maximum(values, weights[0], count), find_weighted_maximum(values, weights, count),
               find_masked_index(values, count), find_recent_minimum(values, count));
    }
}
