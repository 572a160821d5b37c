// Only the exact opt-in allows reassociation, not any inline assembly that contains its word.
// RUN: llopt cc -mllopt -remarks -O2 %s -o x 2>&1 | grep 'ordered reduction' && ./x
#include <stdio.h>
__attribute__((noinline)) float sum_values(const float *values, int *counters, int count) {
    for (int i = 0; i < count; i++) {
        __asm__ volatile("# prevent vectorization");
        counters[i]++;
    }
    float sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}
int main(void) {
    static float values[1000];
    static int counters[1000];
    volatile float expected = 0;
    for (int i = 0; i < 1000; i++) expected += values[i] = i ? 1.0f : 16777216.0f;
    float observed = sum_values(values, counters, 1000);
    printf("expected %.1f, observed %.1f\n", expected, observed);
    return observed != expected;
}
