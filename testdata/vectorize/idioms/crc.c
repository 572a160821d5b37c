// CRCs are folded where the target multiplies without carries, and run in streams elsewhere. Near misses stay as they are.
// RUN: clang-22 --version && llopt cc -O2 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s -DHOW='carry-less multiplication' --check-prefixes=CHECK,FOLD && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O1 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s -DHOW='carry-less multiplication' --check-prefixes=CHECK,FOLD && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O2 -mllopt -multiversion=off -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s -DHOW='4 streams' && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -march=armv8-a+sve+aes -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s -DHOW='carry-less multiplication' --check-prefixes=CHECK,FOLD && %S/compare.sh %s x.o aarch64
//
// No emulator here has the wide multiplications, so functions that call the narrow one stand in for them.
// RUN: for cpu in znver3 znver4; do llopt cc -O2 -march=$cpu -fno-strict-aliasing -S -emit-llvm %s -o wide.ll && llc wide.ll -o - | grep -c 'vpclmulqdq.*[yz]mm' && \
// RUN:   sed -E '/^declare.*pclmulqdq\.[25]/d; s/@llvm.x86.pclmulqdq.([25])/@multiply_\1/; s/"(target-cpu|target-features|tune-cpu)"="[^"]*"//g' wide.ll | cat - %S/wide-products.inc | \
// RUN:   llc -O1 -mcpu=haswell -relocation-model=pic -filetype=obj -o wide.o && %S/compare.sh %s wide.o || exit 1; done
#include "kernel.h"

#define STEP(r) ((r) >> 1 ^ (0xedb88320u & -((r) & 1)))
#define ROW1(r, b) (r), (r) ^ b##0
#define ROW2(r, b) ROW1(r, b), ROW1((r) ^ b##1, b)
#define ROW4(r, b) ROW2(r, b), ROW2((r) ^ b##2, b), ROW2((r) ^ b##3, b), ROW2((r) ^ b##3 ^ b##2, b)
#define ROW6(r, b) ROW4(r, b), ROW4((r) ^ b##4, b), ROW4((r) ^ b##5, b), ROW4((r) ^ b##5 ^ b##4, b)
// TABLE has the linear map whose images of single bits are the constants b0 to b7.
#define TABLE(b) ROW6(0, b), ROW6(b##6, b), ROW6(b##7, b), ROW6(b##7 ^ b##6, b)
#define REFLECTED(b, first) b##7 = first, b##6 = STEP(b##7), b##5 = STEP(b##6), b##4 = STEP(b##5), b##3 = STEP(b##4), b##2 = STEP(b##3), b##1 = STEP(b##2), b##0 = STEP(b##1)
#define UP(r) (((r) << 1 ^ ((r) >> 15) * 0x8005) & 0xffff)
enum : u32 {
    REFLECTED(A, 0xedb88320u), REFLECTED(B, STEP(A0)), REFLECTED(C, STEP(B0)), REFLECTED(D, STEP(C0)),
    M0 = 0x8005, M1 = UP(M0), M2 = UP(M1), M3 = UP(M2), M4 = UP(M3), M5 = UP(M4), M6 = UP(M5), M7 = UP(M6),
};
static const u32 slices[4][256] = {{TABLE(A)}, {TABLE(B)}, {TABLE(C)}, {TABLE(D)}};
static const u16 table16[256] = {TABLE(M)};

// CHECK: (CRC, [[HOW]]): polynomial 0x4c11db7 of degree 32{{.*}} in by_table]
KERNEL(by_table, u8, u8) {
    u32 crc = ~k;
    while (n--) crc = slices[0][(crc ^ *in++) & 255] ^ crc >> 8;
    return ~crc;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x4c11db7 of degree 32{{.*}} in by_nibbles]
KERNEL(by_nibbles, u8, u8) {
    static const u32 nibbles[16] = {0, A4, A5, A5 ^ A4, A6, A6 ^ A4, A6 ^ A5, A6 ^ A5 ^ A4, A7, A7 ^ A4, A7 ^ A5, A7 ^ A5 ^ A4, A7 ^ A6, A7 ^ A6 ^ A4, A7 ^ A6 ^ A5, A7 ^ A6 ^ A5 ^ A4};
    u64 crc = k % 4 ? k : k << 40;
    for (int i = 0; i < (int)n; i++) {
        crc = crc >> 4 ^ nibbles[(crc ^ in[i]) & 15];
        crc = crc >> 4 ^ nibbles[(crc ^ in[i] >> 4) & 15];
    }
    return crc;
}

// FOLD: (CRC, [[HOW]]): polynomial 0x4c11db7 of degree 32{{.*}} in sliced]
KERNEL(sliced, u8, u8) {
    u32 crc = k;
    for (; n >= 4; n -= 4, in += 4) {
        crc ^= *(const any32 *)in;
        crc = slices[3][crc & 255] ^ slices[2][crc >> 8 & 255] ^ slices[1][crc >> 16 & 255] ^ slices[0][crc >> 24];
    }
    return crc;
}

// The index is within the table only because the high bits of the state are 0.
// CHECK: (CRC, [[HOW]]): polynomial 0x8005 of degree 16{{.*}} in wide_variable]
KERNEL(wide_variable, u8, u8) {
    unsigned crc = k;
    for (const u8 *end = in + n; in < end; in++) crc = (crc << 8 & 0xffff) ^ table16[crc >> 8 ^ *in];
    return crc;
}

// The high bits keep earlier states, so the polynomial has the factor x^16.
// CHECK: (CRC, [[HOW]]): polynomial 0x80050000 of degree 32{{.*}} in unmasked]
KERNEL(unmasked, u8, u8) {
    unsigned crc = k * 0x1234567;
    for (size_t i = 0; i < n; i++) crc = crc << 8 ^ table16[(crc >> 8 ^ in[i]) & 255];
    return crc;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x8005 of degree 16{{.*}} in augmented]
KERNEL(augmented, u8, u8) {
    u16 crc = k;
    for (size_t i = 0; i < n; i++) crc = (crc << 8 | in[i]) ^ table16[crc >> 8];
    return crc;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x8005 of degree 16{{.*}} in two_variables]
KERNEL(two_variables, u8, u8) {
    u8 high = k, low = 255;
    for (size_t i = 0; i < n; i++) {
        u16 entry = table16[high ^ in[i]];
        high = low ^ entry >> 8;
        low = entry;
    }
    return high | low << 16;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x4c11db7 of degree 32{{.*}} in state_in_memory]
KERNEL(state_in_memory, u32, u8) {
    for (size_t i = 0; i < n; i++) out[1] = ~(slices[0][(~out[1] ^ in[i]) & 255] ^ ~out[1] >> 8);
    return 0;
}

// FOLD: (CRC, [[HOW]]): polynomial 0x1021 of degree 16{{.*}} in by_shifts]
KERNEL(by_shifts, u8, u8) {
    u16 crc = k;
    for (size_t i = 0; i < n; i++) {
        crc = (crc >> 8 | crc << 8) ^ in[i];
        crc ^= (crc & 255) >> 4;
        crc ^= crc << 12;
        crc ^= (crc & 255) << 5;
    }
    return crc;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x42f0e1eba9ea3693 of degree 64{{.*}} in reflected_64]
KERNEL(reflected_64, u8, u8) {
    u64 crc = ~k;
    for (size_t i = 0; i < n; i++) {
        crc ^= in[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0xc96c5795d7870f42;
    }
    return crc;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x42f0e1eba9ea3693 of degree 64{{.*}} in normal_64]
KERNEL(normal_64, u8, u8) {
    u64 crc = ~k;
    for (size_t i = 0; i < n; i++)
        for (u8 mask = 128; mask; mask >>= 1) crc = crc << 1 ^ (!(in[i] & mask) == (int64_t)crc < 0 ? 0x42f0e1eba9ea3693 : 0);
    return crc;
}

// FOLD: (CRC, [[HOW]]): polynomial 0x4c11db7 of degree 32{{.*}} in little_endian_words]
KERNEL(little_endian_words, u8, u32) {
    u32 crc = k;
    for (size_t i = 0; i < n; i++) {
        crc ^= in[i];
        for (int bit = 0; bit < 32; bit++) crc = crc >> 31 ? crc << 1 ^ 0x4c11db7 : crc << 1;
    }
    return crc;
}

// CHECK: (CRC, [[HOW]]): polynomial 0x5 of degree 5{{.*}} in five_bits]
KERNEL(five_bits, u8, u8) {
    u8 crc = k;
    for (size_t i = 0; i < n; i++)
        for (int bit = 0; bit < 8; bit++) crc = (crc ^ in[i] >> bit) & 1 ? crc >> 1 ^ 0x14 : crc >> 1;
    return crc;
}

#define LOW_HALF(x) (slices[3][(x) & 255] ^ slices[2][(x) >> 8 & 255] ^ slices[1][(x) >> 16 & 255] ^ slices[0][(x) >> 24 & 255])
static inline __attribute__((always_inline)) u32 skip_words(u32 crc, int count) {
    for (int i = 0; i < count; i++) crc = LOW_HALF(crc);
    return crc;
}

// FOLD: (CRC in 2 braids, [[HOW]]): polynomial 0x4c11db7 of degree 32{{.*}} in braided]
KERNEL(braided, u8, u64) {
    u32 first = k, second = ~k;
    for (size_t i = 0; i < n / 2; i++) {
        first = skip_words(skip_words(first ^ in[2 * i], 1) ^ in[2 * i] >> 32, 3);
        second = skip_words(skip_words(second ^ in[2 * i + 1], 1) ^ in[2 * i + 1] >> 32, 3);
    }
    return (u64)first << 32 | second;
}

static inline __attribute__((always_inline)) u16 add_word(u16 crc, u64 word) {
    for (int shift = 56; shift >= 0; shift -= 8) crc = crc << 8 ^ table16[(crc >> 8 ^ word >> shift) & 255];
    return crc;
}

// FOLD: (CRC in 2 braids, [[HOW]]): polynomial 0x8005 of degree 16{{.*}} in two_channels]
KERNEL(two_channels, u8, u64) {
    u16 left = k, right = 1;
    for (size_t i = 0; i < n / 2; i++) {
        left = add_word(left, in[2 * i]);
        right = add_word(right, __builtin_bswap64(in[2 * i + 1]));
    }
    return left << 15 ^ right;
}

// CHECK-NOT: (CRC
KERNEL(wrong_entry, u8, u8) {
#pragma clang diagnostic ignored "-Winitializer-overrides"
    static const u32 table[256] = {TABLE(A), [201] = 1};
    u32 crc = k;
    for (size_t i = 0; i < n; i++) crc = table[(crc ^ in[i]) & 255] ^ crc >> 8;
    return crc;
}

KERNEL(with_carries, u8, u8) {
    u32 crc = k;
    for (size_t i = 0; i < n; i++) crc = slices[0][(crc ^ in[i]) & 255] + (crc >> 8);
    return crc;
}

// This is linear, but its slices are in the wrong order for any polynomial.
KERNEL(swapped_slices, u8, u32) {
    u32 crc = k;
    for (size_t i = 0; i < n; i++) {
        crc ^= in[i];
        crc = slices[3][crc & 255] ^ slices[1][crc >> 8 & 255] ^ slices[2][crc >> 16 & 255] ^ slices[0][crc >> 24];
    }
    return crc;
}

KERNEL(every_other_byte, u8, u8) {
    u32 crc = k;
    for (size_t i = 0; i < n; i++) crc = slices[0][(crc ^ in[2 * i]) & 255] ^ crc >> 8;
    return crc;
}

KERNEL(plain_reduction, u8, u8) {
    u8 sum = k;
    for (size_t i = 0; i < n; i++) sum ^= in[i];
    return sum;
}

KERNEL(disabled, u8, u8) {
    u32 crc = k;
#pragma clang loop vectorize(disable)
    for (size_t i = 0; i < n; i++) crc = slices[0][(crc ^ in[i]) & 255] ^ crc >> 8;
    return crc;
}
