// MemorySanitizer reports nothing in a correct filter.
// RUN: llopt cc -mllopt -remarks -O2 -g -march=native -fsanitize=memory %s -o x 2>&1 | grep 'sanitizer could report' && setarch -R ./x
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) int keep_valid(int *restrict out, const int *is_valid, const int *values, int count) {
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        out[kept_count] = values[i];
        kept_count += is_valid[i] != 0;
    }
    return kept_count;
}
int main(int argc, char **argv) {
    int count = 99 + argc;
    int *is_valid = calloc(count, sizeof(int)), *values = malloc(count * sizeof(int)), *out = malloc(count * sizeof(int));
    is_valid[7] = 1, values[7] = 3;
    if (keep_valid(out, is_valid, values, count) == 1 && out[0] == 3) puts("out[0] = 3");
    return 0;
}
