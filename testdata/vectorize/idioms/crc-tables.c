// CRCs whose tables are filled at run time. Each trial has its own polynomial, and one in four has a wrong entry.
// RUN: clang-22 --version && llopt cc -O2 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep '(CRC' | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -march=armv8-a+aes -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | \
// RUN:   grep '(CRC' | FileCheck %s && %S/compare.sh %s x.o aarch64
// RUN: llopt cc -O2 -march=znver4 -fno-strict-aliasing -S -emit-llvm %s -o - | \
// RUN:   sed -E '/^declare.*pclmulqdq\.[25]/d; s/@llvm.x86.pclmulqdq.([25])/@multiply_\1/; s/"(target-cpu|target-features|tune-cpu)"="[^"]*"//g' | cat - %S/wide-products.inc | \
// RUN:   llc -O1 -mcpu=haswell -relocation-model=pic -filetype=obj -o wide.o && %S/compare.sh %s wide.o
#include "kernel.h"

static union {
    u8 bytes[256];
    u16 halves[256];
    u32 words[8][256];
    u64 longs[256];
} tables;

// Fills table_count tables of entries of entry_size bytes.
__attribute__((noinline, optnone)) static void *fill_tables(int width, int is_reflected, int entry_size, int table_count, size_t k) {
    u64 mask = ~0ull >> (64 - width), polynomial = (k + 1) * 0x9e3779b97f4a7c15u & mask;
    for (int i = 0; i < 256; i++) {
        u64 r = is_reflected ? i : (u64)i << (width - 8);
        for (int z = 0; z < table_count; z++) {
            for (int bit = 0; bit < 8; bit++) r = is_reflected ? r >> 1 ^ (r & 1) * polynomial : (r << 1 ^ (r >> (width - 1)) * polynomial) & mask;
            __builtin_memcpy(tables.bytes + (256 * z + i) * entry_size, &r, entry_size);
        }
    }
    if (k % 4 == 0) tables.bytes[k * 977 % (256 * table_count) * entry_size] ^= 1;
    return &tables;
}

// CHECK: at run time{{.*}} in reflected]
KERNEL(reflected, u8, u8) {
    fill_tables(32, 1, 4, 1, k);
    u32 crc = ~k;
    for (size_t i = 0; i < n; i++) crc = tables.words[0][(crc ^ in[i]) & 255] ^ crc >> 8;
    return crc;
}

// CHECK-NEXT: at run time{{.*}} in through_pointer]
KERNEL(through_pointer, u8, u8) {
    const u64 *table = fill_tables(64, 1, 8, 1, k);
    u64 crc = ~k;
    for (size_t i = 0; i < 2 * n; i++) crc = table[(u8)crc ^ in[i]] ^ crc >> 8;
    return crc;
}

// CHECK-NEXT: at run time{{.*}} in in_memory]
KERNEL(in_memory, u16, u8) {
    fill_tables(16, 0, 2, 1, k);
    while (n--) *out = *out << 8 ^ tables.halves[*out >> 8 ^ *in++];
    return 0;
}

// The bits above the CRC's 20 hold earlier bytes.
// CHECK-NEXT: at run time{{.*}} in unmasked]
KERNEL(unmasked, u8, u8) {
    fill_tables(20, 0, 4, 1, k);
    u64 crc = ~k;
    for (size_t i = 0; i < n; i++) crc = crc << 8 ^ tables.words[0][(crc >> 12 ^ in[i]) & 255];
    return crc;
}

// CHECK-NEXT: at run time{{.*}} in one_byte]
KERNEL(one_byte, u8, u8) {
    fill_tables(8, 0, 1, 1, k);
    u8 crc = k;
    for (size_t i = 0; i < n; i++) crc = tables.bytes[crc ^ in[i]];
    return crc;
}

// CHECK-NEXT: at run time{{.*}} in unrolled_by_hand]
KERNEL(unrolled_by_hand, u8, u8) {
    fill_tables(32, 1, 4, 1, k);
    u64 crc = ~k;
#define STEP crc = tables.words[0][(crc ^ *in++) & 255] ^ crc >> 8;
    for (; n >= 3; n -= 3) { STEP STEP STEP }
    return crc;
}

// CHECK-NEXT: at run time{{.*}} in sliced]
KERNEL(sliced, u8, u8) {
    fill_tables(32, 1, 4, 8, k);
    u32 crc = k, (*t)[256] = tables.words;
    for (; n > 0; n--, in += 8) {
        u32 low = *(any32 *)in ^ crc, high = *(any32 *)(in + 4);
        crc = t[7][low & 255] ^ t[6][low >> 8 & 255] ^ t[5][low >> 16 & 255] ^ t[4][low >> 24] ^
              t[3][high & 255] ^ t[2][high >> 8 & 255] ^ t[1][high >> 16 & 255] ^ t[0][high >> 24];
    }
    return crc;
}

// CHECK-NEXT: at run time{{.*}} in sliced_through_pointer]
KERNEL(sliced_through_pointer, u8, u8) {
    const u32 *t = fill_tables(32, 0, 4, 2, k);
    u32 crc = k;
    for (size_t i = 0; i < 2 * n; i++) crc = crc << 16 ^ t[256 + (crc >> 24 ^ in[2 * i])] ^ t[(u8)(crc >> 16) ^ in[2 * i + 1]];
    return crc;
}

// Near misses.
// CHECK-NOT: (CRC
KERNEL(rotated, u8, u8) {
    fill_tables(32, 1, 4, 1, k);
    u32 crc = k;
    for (size_t i = 0; i < n; i++) crc = tables.words[0][(crc ^ in[i]) & 255] ^ __builtin_rotateright32(crc, 8);
    return crc;
}

KERNEL(other_byte, u8, u8) {
    fill_tables(32, 1, 4, 1, k);
    u32 crc = k;
    for (size_t i = 0; i < n; i++) crc = tables.words[0][(crc >> 8 ^ in[i]) & 255] ^ crc >> 8;
    return crc;
}

// The high half is a sum of entries, which no last iterations restore.
KERNEL(keeps_high_bits, u8, u8) {
    fill_tables(64, 1, 8, 1, k);
    u64 crc = k;
    for (size_t i = 0; i < n; i++) crc = tables.longs[(crc ^ in[i]) & 255] ^ (u32)crc >> 8 ^ crc >> 32 << 32;
    return crc;
}
