// Clang drops the ABI list when its input is IR, so it must compile this file alone.
// RUN: llopt cc -mllopt -remarks -O2 -fsanitize=dataflow -c %s -o x.o 2>&1 | grep 'ignores -fsanitize=dataflow' && clang -fsanitize=dataflow x.o
#include <sanitizer/dfsan_interface.h>
#include <stdio.h>
__attribute__((noinline)) void copy_positive(short *restrict out, const short *restrict a, const short *restrict m, int n) {
    for (int i = 0; i < n; i++) if (m[i] > 0) out[i] = a[i];
}
short a[200], m[200], out[200];
int main(int argc, char **argv) {
    for (int i = 0; i < 200; i++) m[i] = 1;
    dfsan_set_label(1, a, sizeof a);
    copy_positive(out, a, m, 199 + argc);
    printf("label %d\n", dfsan_read_label(&out[50], 2));
}
