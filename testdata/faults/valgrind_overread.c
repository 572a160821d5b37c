// A counted loop, and a search through one array, are clean under Valgrind.
// RUN: for arch in x86-64 x86-64-v3; do llopt cc -mllopt -remarks -O2 -march=$arch %s -o x 2>&1 | grep -cE 'vectorized loop.*in find_' | grep -x 3 && valgrind -q --error-exitcode=9 ./x || exit; done
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) int find_minimum_index(const float *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (values[i] < values[best]) best = i;
    return best;
}
__attribute__((noinline)) int find_separator(const char *text) {
    int index = 0;
    while (text[index] != 0 && text[index] != ',') index++;
    return index;
}
__attribute__((noinline)) int find_negative(const float *values, int count) {
    for (int i = 0; i < count; i++)
        if (values[i] < 0) return i;
    return count;
}
int main(void) {
    int total = 0;
    for (int count = 5; count < 200; count++) {
        float *values = calloc(count, sizeof(float));
        total += find_minimum_index(values, count);
        total += find_negative(values, count) - count;
        values[count - 1] = -1; // The array may be shorter than its stated length.
        total += find_negative(values, 2 * count) - (count - 1);
        char *text = memset(calloc(count + 1, 1), 'a', count);
        total += find_separator(text + 1) - (count - 1);
        free(text);
        free(values);
    }
    return total;
}
