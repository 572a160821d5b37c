// Without fast masked stores, the last vectors start early and repeat some iterations. That is right even in
// place, because all of them load before any stores. So the overlap check must cover them all at once.
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -print-vplan %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: clang %t.out.ll -o %t.new && %t.new
// Generic AVX2 code has masked stores, which are slow on Zen 1 to 3.
// RUN: llopt -verify-each -mcpu=x86-64-v3 -print-vplan %t.in.ll -o %t.avx2.ll 2>&1 | FileCheck %s && not grep masked.store %t.avx2.ll
// CHECK-LABEL: vplan for {{.*}} "update_integers"
// CHECK: clamped, VF
// CHECK-LABEL: vplan for {{.*}} "update_bytes"
// CHECK: clamped, VF
// CHECK-LABEL: vplan for {{.*}} "update_downward"
// CHECK: clamped, VF
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The second definition is the reference, which llopt leaves alone. No update is idempotent.
#define DEFINE_KERNEL(name, Element, ...)                                                         \
    __attribute__((noinline)) void name(void *destination, void *source, long count) {            \
        Element *a = destination, *b = source;                                                    \
        __VA_ARGS__;                                                                              \
    }                                                                                             \
    __attribute__((optnone)) void name##_reference(void *destination, void *source, long count) { \
        Element *a = destination, *b = source;                                                    \
        __VA_ARGS__;                                                                              \
    }
DEFINE_KERNEL(update_integers, unsigned, for (long i = 0; i < count; i++) a[i] += b[i] + 1)
DEFINE_KERNEL(update_bytes, unsigned char, for (long i = 0; i < count; i++) a[i] += b[i] + 1)
DEFINE_KERNEL(update_downward, unsigned, for (long i = count - 1; i >= 0; i--) a[i] += b[i] + 1)

enum { BYTES = 1024 };
typedef void Kernel(void *, void *, long);

// Tries each trip count at each distance between the arrays, next to an unmapped page on either side.
__attribute__((optnone)) static int count_failures(const char *name, Kernel *kernel, Kernel *reference, int element_size, int max_count) {
    long page_size = sysconf(_SC_PAGESIZE);
    char *page = (char *)mmap(NULL, 3 * page_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + page_size;
    if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) return 1;
    _Alignas(16) char initial[BYTES], expected[BYTES];
    for (int i = 0; i < BYTES; i++) initial[i] = i * i / 7;
    int failure_count = 0;
    for (int count = 0; count <= max_count; count++)
        for (int distance = -max_count; distance <= max_count; distance++)
            for (int is_at_end = 0; is_at_end < 2; is_at_end++) {
                char *actual = is_at_end ? page + page_size - BYTES : page;
                int gap = (distance < 0 ? -distance : distance) * element_size;
                int low = is_at_end ? BYTES - gap - count * element_size : 0;
                int destination = distance < 0 ? low : low + gap, source = distance < 0 ? low + gap : low;
                memcpy(actual, initial, BYTES);
                memcpy(expected, initial, BYTES);
                kernel(actual + destination, actual + source, count);
                reference(expected + destination, expected + source, count);
                if (memcmp(actual, expected, BYTES) != 0 && failure_count++ == 0) printf("%s is wrong at count %d, distance %d\n", name, count, distance);
            }
    return failure_count;
}

#define COUNT_FAILURES(name, element_size, max_count) count_failures(#name, name, name##_reference, element_size, max_count)
int main(void) {
    return COUNT_FAILURES(update_integers, 4, 90) + COUNT_FAILURES(update_bytes, 1, 170) + COUNT_FAILURES(update_downward, 4, 90) != 0;
}
