// On x86-64, llc turns the select of a lone clamp into a branch, and then the scalar loop has no chain to wait for.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2>&1 | FileCheck %s

// CHECK: fill_bucket, {{.*}} no faster where its branches are predictable
int fill_bucket(const unsigned char *amounts, long count, int capacity) {
    int level = 0;
    for (long i = 0; i < count; i++) {
        level += amounts[i];
        if (level > capacity) level = capacity;
    }
    return level;
}

// CHECK: find_maximum_sum, {{.*}} vectorized loop ({{.*}}clamped scan
int find_maximum_sum(const short *values, long count) {
    int sum = 0, maximum = 0;
    for (long i = 0; i < count; i++) {
        sum += values[i];
        if (sum < 0) sum = 0;
        if (sum > maximum) maximum = sum;
    }
    return maximum;
}
