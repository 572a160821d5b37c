// Costly predicated work is skipped in a vector iteration that has no active lane. To show it, sed
// makes each vector division and square root set has_run_vector_work.
// RUN: clang -O1 -fno-math-errno -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -remarks %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: sed -E '/= (fdiv|sdiv) <|= call <.*@llvm.sqrt/a store volatile i32 1, ptr @has_run_vector_work' %t.out.ll > %t.traced.ll
// RUN: clang %t.traced.ll -o %t.traced -lm && %t.traced
// CHECK: divide_integers, {{.*}} vectorized loop
// CHECK: divide_floats, {{.*}} vectorized loop
// CHECK: store_roots, {{.*}} vectorized loop
// CHECK: sum_quotients, {{.*}} vectorized loop
// CHECK: share_quotients, {{.*}} vectorized loop
#include <math.h>
#include <stdio.h>
#include <string.h>

int has_run_vector_work;

// A lane is active where keys[i] > 0. The second definition is the reference, which llopt leaves alone.
#define DEFINE_KERNEL(name, ...)                                                                               \
    __attribute__((noinline)) void name(int *restrict out, const int *keys, const int *values, long count) {   \
        __VA_ARGS__                                                                                            \
    }                                                                                                          \
    __attribute__((optnone)) void name##_reference(int *out, const int *keys, const int *values, long count) { \
        __VA_ARGS__                                                                                            \
    }

DEFINE_KERNEL(divide_integers, for (long i = 0; i < count; i++) {
    int value = values[i];
    out[i] = keys[i] > 0 ? value / keys[i] : value;
})
// The work is on the false side of the select.
DEFINE_KERNEL(divide_floats, for (long i = 0; i < count; i++) {
    int value = values[i];
    out[i] = keys[i] < 1 ? value : (int)(value / (keys[i] + 0.5f));
})
DEFINE_KERNEL(store_roots, for (long i = 0; i < count; i++) {
    int key = keys[i];
    if (key > 0) out[i] = sqrtf(key);
})
DEFINE_KERNEL(sum_quotients, int sum = 0; for (long i = 0; i < count; i++) {
    if (keys[i] > 0) sum += 100000 / keys[i];
} *out = sum;)
// Lanes that are not active need the quotient too, so the store's condition must not skip it.
DEFINE_KERNEL(share_quotients, int sum = 0; for (long i = 0; i < count; i++) {
    int quotient = values[i] / (keys[i] + 0.5f);
    if (keys[i] > 0) out[i] = quotient;
    sum += keys[i] < 0 ? quotient : 0;
} *out ^= sum;)

enum { MAX_COUNT = 100, NO_LANE = -1, EVERY_LANE = -2 };
typedef void Kernel(int *, const int *, const int *, long);

__attribute__((optnone)) static int count_failures(const char *name, Kernel *kernel, Kernel *reference, int is_guarded) {
    int failure_count = 0;
    for (int count = 0; count <= MAX_COUNT; count++)
        for (int active = EVERY_LANE; active < count; active++) {
            int keys[MAX_COUNT], values[MAX_COUNT], actual[MAX_COUNT] = {0}, expected[MAX_COUNT] = {0};
            for (int i = 0; i < MAX_COUNT; i++) {
                keys[i] = i == active || active == EVERY_LANE ? 3 + i : -(i % 3);
                values[i] = 1000 + 37 * i;
            }
            has_run_vector_work = 0;
            kernel(actual, keys, values, count);
            reference(expected, keys, values, count);
            int is_wrong = memcmp(actual, expected, sizeof actual) != 0;
            // The second case shows that the first is not true merely because no vector code ran.
            if (is_wrong || (is_guarded && active == NO_LANE && has_run_vector_work) || (active == EVERY_LANE && count == MAX_COUNT && !has_run_vector_work)) {
                printf("%s, count %d, active %d: is_wrong %d, has_run_vector_work %d\n", name, count, active, is_wrong, has_run_vector_work);
                failure_count++;
            }
        }
    return failure_count;
}

#define COUNT_FAILURES(name, is_guarded) count_failures(#name, name, name##_reference, is_guarded)
int main(void) {
    int failure_count = COUNT_FAILURES(divide_integers, 1) + COUNT_FAILURES(divide_floats, 1) + COUNT_FAILURES(store_roots, 1) +
                        COUNT_FAILURES(sum_quotients, 1) + COUNT_FAILURES(share_quotients, 0);
    return failure_count != 0;
}
