// A search that cannot repeat iterations starts with a long scalar prologue, which ends at an aligned vector.
// A small body is unrolled there, and the original loop runs what the vector loop leaves.
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -print-vplan %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: clang %t.out.ll -o %t.new && %t.new
// CHECK-LABEL: vplan for {{.*}} "copy_string"
// CHECK: from 4 iterations:
// CHECK-NEXT: prologue of {{32|48|64}} iterations, 4 at a time
// CHECK-NEXT: alignment peel
// CHECK-NEXT: unmasked
// CHECK-NEXT: original
//
// llc would turn the unrolled selects into branches, so a short run stays in the original loop.
// CHECK-LABEL: vplan for {{.*}} "copy_and_find_minimum"
// CHECK: from {{[4-9][0-9]|1[0-9][0-9]}} iterations:
// CHECK-NEXT: prologue of {{32|48|64}} iterations, 1 at a time
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The second definition is the reference, which llopt leaves alone.
#define DEFINE_KERNEL(name, ...)                                                                                         \
    __attribute__((noinline)) long name(unsigned char *restrict out, const unsigned char *in, long count) { __VA_ARGS__; } \
    __attribute__((optnone)) long name##_reference(unsigned char *out, const unsigned char *in, long count) { __VA_ARGS__; }
DEFINE_KERNEL(copy_string, long i = 0; for (; i < count && in[i]; i++) out[i] = in[i]; return i)
DEFINE_KERNEL(copy_and_find_minimum, long index = 0; unsigned char minimum = 255; for (long i = 0; i < count && in[i]; i++) {
    out[i] = in[i];
    if (in[i] < minimum) minimum = in[i], index = i;
} return index)

enum { MAX_COUNT = 200 };
typedef long Kernel(unsigned char *, const unsigned char *, long);

// The last byte that the source reads comes just before an unmapped page.
__attribute__((optnone)) static int count_failures(const char *name, Kernel *kernel, Kernel *reference) {
    long page_size = sysconf(_SC_PAGESIZE);
    unsigned char *page = mmap(NULL, 2 * page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return 1;
    int failure_count = 0;
    for (int count = 0; count <= MAX_COUNT; count++)
        for (int length = 0; length <= count; length++) {
            unsigned char *in = page + page_size - length - (length < count), actual[MAX_COUNT] = {0}, expected[MAX_COUNT] = {0};
            for (int i = 0; i < length; i++) in[i] = 1 + (i * 37 + count) % 250;
            if (length < count) in[length] = 0;
            int is_wrong = kernel(actual, in, count) != reference(expected, in, count) || memcmp(actual, expected, MAX_COUNT) != 0;
            if (is_wrong && failure_count++ == 0) printf("%s is wrong at count %d, length %d\n", name, count, length);
        }
    return failure_count;
}

#define COUNT_FAILURES(name) count_failures(#name, name, name##_reference)
int main(void) { return COUNT_FAILURES(copy_string) + COUNT_FAILURES(copy_and_find_minimum) != 0; }
