// A condition on one byte becomes range tests or look-ups of its nibbles, however it is written.
// RUN: clang-22 --version && llopt cc -O2 -march=haswell -mllopt -print-vplan -c %s -o x.o 2>&1 | FileCheck %s && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O2 -mllopt -multiversion=off -c %s -o x.o && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -c %s -o x.o && %S/compare.sh %s x.o aarch64
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -march=armv8-a+sve -c %s -o x.o && %S/compare.sh %s x.o aarch64
#include "kernel.h"

static const u8 is_reserved[256] = {[0 ... 3] = 1, ['"'] = 1, ['<'] = 2, ['>'] = 2, ['\\'] = 1, [0xfe] = 3};
static const u16 properties[256] = {['0' ... '9'] = 0x101, ['A' ... 'Z'] = 0x102, ['a' ... 'z'] = 0x104, ['_'] = 0x100, [0xc0 ... 0xd6] = 2};
// Ten high nibbles have different rows.
static const u8 is_scattered[160] = {
    [0x01] = 1, [0x12] = 1, [0x23] = 1, [0x34] = 1, [0x45] = 1, [0x56] = 1, [0x67] = 1, [0x78] = 1, [0x89] = 1, [0x91] = 1, [0x9b] = 1,
};
static const u8 is_letter[256] = {['A' ... 'Z'] = 1, [0xc0 ... 0xd6] = 1};

// CHECK-LABEL: vplan for {{.*}} "find_reserved"
// CHECK: vplan:
// CHECK-COUNT-2: nibble.table
// CHECK-NOT: table look-up
KERNEL(find_reserved, u8, u8) {
    size_t i = 0;
    while (i < n && !is_reserved[in[i]]) i++;
    return i;
}

// CHECK-LABEL: vplan for {{.*}} "mask_identifiers"
// CHECK: vplan:
// CHECK-COUNT-2: nibble.table
KERNEL(mask_identifiers, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = properties[in[i]] >= 0x100 ? in[i] : '.';
    return 0;
}

// CHECK-LABEL: vplan for {{.*}} "count_scattered"
// CHECK: vplan:
// CHECK-COUNT-4: nibble.table
KERNEL(count_scattered, u8, u8) {
    u32 count = 0;
    for (size_t i = 0; i < n; i++) count += in[i] < sizeof is_scattered && is_scattered[in[i]];
    return count;
}

// No two members share a low nibble, so one look-up is enough.
// CHECK-LABEL: vplan for {{.*}} "find_separator"
// CHECK: vplan:
// CHECK: nibble.table
// CHECK-NOT: nibble.table
KERNEL(find_separator, u8, int8_t) {
    for (size_t i = 0; i < n; i++)
        if (in[i] == ' ' || in[i] == '\t' || in[i] == '\r' || in[i] == ',' || in[i] == -95) return i;
    return -1;
}

// CHECK-LABEL: vplan for {{.*}} "lower_letters"
// CHECK-NOT: {{nibble.table|table look-up}}
KERNEL(lower_letters, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = is_letter[in[i]] ? in[i] + 32 : in[i];
    return 0;
}

// The entry is loaded anyway.
// CHECK-LABEL: vplan for {{.*}} "translate_reserved"
// CHECK-NOT: nibble.table
// CHECK: table look-up
KERNEL(translate_reserved, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = is_reserved[in[i]] ? is_reserved[in[i]] + k : in[i];
    return 0;
}

// These conditions depend on a second value.
// CHECK-LABEL: vplan for {{.*}} "count_above"
// CHECK-NOT: nibble.table
// CHECK: table look-up
// CHECK-NOT: nibble.table
KERNEL(count_above, u8, u8) {
    u32 count = 0;
    for (size_t i = 0; i < n; i++) count += is_reserved[in[i]] > (u8)(k & 3);
    return count;
}

KERNEL(count_reserved_differences, u8, u8) {
    u32 count = 0;
    for (size_t i = 0; i < n; i++) count += is_reserved[in[i] ^ in[i + 1]] != 0;
    return count;
}
