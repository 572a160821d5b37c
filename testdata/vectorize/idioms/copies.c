// Copies from a short distance and pattern fills, with and without a byte shuffle.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O1 -mllopt -multiversion=off -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o aarch64
// A second run adds nothing, and -bisect-limit skips a replacement.
// RUN: clang -O1 -march=haswell -S -emit-llvm %s -o in.ll && llopt in.ll | llopt -remarks -o /dev/null 2>&1 | not grep -E 'short distance|pattern fill'
// RUN: llopt -bisect-limit=0 -remarks in.ll -o /dev/null 2>&1 | not grep -E 'short distance|pattern fill'
#include "kernel.h"

// CHECK: (copy at a short distance){{.*}} in by_index]
KERNEL(by_index, u8, u8) {
    for (size_t i = 0; i < n; i++) out[k + i] = out[i];
    return 0;
}

// CHECK: (copy at a short distance){{.*}} in by_pointers]
KERNEL(by_pointers, u8, u8) {
    u8 *to = out + k;
    while (n--) *to++ = *in++;
    return to - out;
}

// CHECK: (copy at a short distance){{.*}} in three_at_a_time]
KERNEL(three_at_a_time, u8, u8) {
    u8 *from = out, *to = out + k;
    unsigned length = n + 3;
    do {
        *to++ = *from++;
        *to++ = *from++;
        *to++ = *from++;
        length -= 3;
    } while (length > 2);
    return (to - out) * 4 + length;
}

// The distance may be less than an element, or negative.
// CHECK: (copy at a short distance){{.*}} in unaligned_words]
KERNEL(unaligned_words, u8, u8) {
    any32 *to = (any32 *)(out + k), *from = (any32 *)(out + 8);
    for (int i = 0; i < (int)n; i++) to[i] = from[i];
    return 0;
}

// CHECK: (copy at a short distance){{.*}} in constant_distance]
KERNEL(constant_distance, u8, u8) {
    for (size_t i = 3; i < n; i++) out[i] = out[i - 3];
    return 0;
}

// A byte store may change the position, so that is checked at run time.
// CHECK: (copy at a short distance){{.*}} in position_in_memory]
KERNEL(position_in_memory, u8, u8) {
    size_t *position = (size_t *)out;
    for (*position = 8 + k; n > 0; n--, ++*position) out[*position] = out[*position - k];
    return 0;
}

// CHECK: (pattern fill){{.*}} in fill_bytes]
KERNEL(fill_bytes, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = in[i % (k + 1)];
    return 0;
}

// CHECK: (pattern fill){{.*}} in fill_words]
KERNEL(fill_words, u16, u16) {
    for (int i = 0, period = k / 2 + 1; i < (int)n; i++) out[i + 8] = in[(i + 5) % period];
    return 0;
}

// CHECK-NOT: {{short distance|pattern fill}}
KERNEL(loads_first, u8, u8) {
    for (size_t i = 0; i < n; i += 2) {
        u8 first = out[i], second = out[i + 1];
        out[k + i] = first;
        out[k + i + 1] = second;
    }
    return 0;
}

KERNEL(changes_values, u8, u8) {
    for (size_t i = 0; i < n; i++) out[k + i] = out[i] + 1;
    return 0;
}

KERNEL(other_stride, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = in[2 * i % (k + 1)];
    return 0;
}
