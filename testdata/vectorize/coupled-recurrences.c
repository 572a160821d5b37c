// Variable steps, min-max recurrences in any grouping, second-order filters and histograms, each with a near miss.
// The kernels and the generated loops run them.
// RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -multiversion=off -vector-width=16 -remarks %t.in.ll -o /dev/null 2>&1 | FileCheck %s
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define REASSOCIATE __attribute__((annotate("vectorization")))

// CHECK: count_records, {{.*}} vectorized loop (variable step, sum)
long count_records(const unsigned char *data, long length) {
    long count = 0;
    for (long i = 0; i < length; i += 1 + (data[i] & 3)) count++;
    return count;
}

// CHECK: count_long_records, {{.*}} loop not vectorized
long count_long_records(const unsigned char *data, long length) {
    long count = 0;
    for (long i = 0; i < length; i += 1 + (data[i] & 31)) count++;
    return count;
}

// CHECK: update_edit_row, {{.*}} vectorized loop (clamped scan)
void update_edit_row(unsigned *restrict row, const unsigned *above, const unsigned *substitutions, long count) {
    for (long i = 1; i < count; i++) {
        unsigned insertion = MIN(above[i], row[i - 1]) + 1;
        row[i] = MIN(substitutions[i], insertion);
    }
}

// The greater of two minima is no clamp.
// CHECK: mix_min_and_max, {{.*}} vectorized loop (scalarized recurrence)
void mix_min_and_max(int *restrict row, const int *a, const int *b, long count) {
    int score = 0;
    for (long i = 0; i < count; i++)
        row[i] = score = __builtin_elementwise_max(__builtin_elementwise_min(score + 1, a[i]), __builtin_elementwise_min(score + 5, b[i]));
}

// CHECK: filter_in_memory, {{.*}} vectorized loop (second-order scan)
REASSOCIATE void filter_in_memory(float *restrict y, const float *x, long count, float a1, float a2) {
    for (long i = 2; i < count; i++) y[i] = x[i] - a1 * y[i - 1] - a2 * y[i - 2];
}

// CHECK: filter_exactly, {{.*}} vectorized loop (scalarized recurrence)
// CHECK: filter_exactly, {{.*}} to allow reassociation
void filter_exactly(float *restrict y, const float *x, long count, float a1, float a2) {
    for (long i = 2; i < count; i++) y[i] = x[i] - a1 * y[i - 1] - a2 * y[i - 2];
}

// CHECK: count_nibbles, {{.*}} vectorized loop (histogram
void count_nibbles(int *restrict counts, const unsigned char *data, long length) {
    for (long i = 0; i < length; i++) counts[data[i] & 15]++, counts[data[i] >> 4]++;
}

// The second update misses the first where both nibbles are equal.
// CHECK: count_nibbles_once, {{.*}} loop not vectorized: iterations may read and write the same element
void count_nibbles_once(int *restrict counts, const unsigned char *data, long length) {
    for (long i = 0; i < length; i++) {
        int low = counts[data[i] & 15], high = counts[data[i] >> 4];
        counts[data[i] & 15] = low + 1, counts[data[i] >> 4] = high + 1;
    }
}

// CHECK: rank_bytes, {{.*}} loop not vectorized: iterations may read and write the same element
void rank_bytes(int *restrict ranks, int *restrict counts, const unsigned char *data, long length) {
    for (long i = 0; i < length; i++) ranks[i] = counts[data[i]]++;
}
