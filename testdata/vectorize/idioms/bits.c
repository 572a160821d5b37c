// Flags packed into words and bitmaps, bit fields read from them, and dot products of small integers.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O2 -mllopt -multiversion=off -fno-strict-aliasing -c %s -o x.o && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -mllopt -vector-width=16 -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o aarch64
// RUN: llopt cc -O3 -march=haswell -S %s -o - | FileCheck %s --check-prefix=ASM
#include "kernel.h"

// CHECK: (bit packing){{.*}} in pack_words]
KERNEL(pack_words, u64, u8) {
    for (size_t first = 0; first < n; first += 64) {
        u64 word = 0;
        for (size_t bit = 0; bit < (n - first < 64 ? n - first : 64); bit++) word |= (u64)(in[first + bit] > 99) << bit;
        out[first / 64] = word;
    }
    return 0;
}

// CHECK: (bit packing){{.*}} in pack_descending]
KERNEL(pack_descending, u8, int16_t) {
    u32 word = k;
    for (size_t i = 0; i < n; i++)
        if (in[i] < 0) word ^= 0x80000000u >> ((i + k) & 31);
    return word;
}

// A byte that is neither 0 nor 1 is left to scalar code.
// CHECK: (bit packing){{.*}} in pack_bools]
KERNEL(pack_bools, u8, u8) {
    u64 word = 0;
    for (size_t i = 0; i < n % 65; i++) word |= (u64)in[i] << i;
    return word;
}

// CHECK: (bit packing){{.*}} in shift_in]
KERNEL(shift_in, u8, u8) {
    u64 word = k;
    for (size_t i = 0; i < n; i++) word = word << 1 | (in[i] & 1);
    return word;
}

// CHECK: (bit packing){{.*}} in shift_in_from_top]
KERNEL(shift_in_from_top, u8, u8) {
    u32 word = k;
    for (size_t i = 0; i < n; i++) word = word >> 1 | (u32)(in[i] > 99) << 31;
    return word;
}

// CHECK: (bitmap update){{.*}} in set_bits]
KERNEL(set_bits, u64, float) {
    for (size_t i = 0; i < n; i++)
        if (in[i] > 0) out[(i + k) / 64] |= 1ull << (i + k) % 64;
    return 0;
}

// CHECK: (bitmap update){{.*}} in assign_bits]
KERNEL(assign_bits, u8, int16_t) {
    for (int i = 0; i < (int)n; i++)
        if (in[i] > 0) out[i / 8] |= 0x80 >> i % 8;
        else out[i / 8] &= ~(0x80 >> i % 8);
    return 0;
}

// CHECK: (bitmap update){{.*}} in add_bools]
KERNEL(add_bools, u32, u8) {
    for (size_t i = 0; i < n; i++) out[i >> 5] |= (u32)in[i] << (i & 31);
    return 0;
}

// CHECK: bit fields{{.*}} in sum_valid]
KERNEL(sum_valid, u8, int32_t) {
    int32_t sum = 0;
    for (size_t i = 0; i < n; i++) sum += out[i / 8] & 1 << i % 8 ? in[i] >> 12 : 1;
    return sum;
}

// CHECK: bit fields{{.*}} in expand_with_offset]
KERNEL(expand_with_offset, u16, u64) {
    for (size_t i = 0; i < n; i++) out[i] = in[(i + k) / 64] >> (i + k) % 64 & 1 ? 500 : 7;
    return 0;
}

// CHECK: bit fields{{.*}} in unpack_pairs]
KERNEL(unpack_pairs, u8, u32) {
    for (size_t i = 0; i < n; i++) out[i] = in[i / 16] >> i % 16 * 2 & 3;
    return 0;
}

// CHECK: bit fields{{.*}} in unpack_five]
KERNEL(unpack_five, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = (in[i * 5 / 8] | in[i * 5 / 8 + 1] << 8) >> i * 5 % 8 & 31;
    return 0;
}

// CHECK: bit fields{{.*}} in unpack_eleven]
KERNEL(unpack_eleven, u16, u8) {
    for (size_t i = 0; i < n; i++) out[i] = *(const any32 *)(in + i * 11 / 8) >> i * 11 % 8 & 2047;
    return 0;
}

// CHECK: bit fields{{.*}} in unpack_any_width]
KERNEL(unpack_any_width, u32, u8) {
    for (size_t i = 0, width = k % 33; i < n; i++) out[i] = *(const any64 *)(in + i * width / 8) >> i * width % 8 & ((1ull << width) - 1);
    return 0;
}

// CHECK: bit fields{{.*}} in straddle_words]
KERNEL(straddle_words, u64, u64) {
    for (size_t i = 0, width = k % 33, bit = k; i < n; i++, bit += width) {
        u64 x = in[bit / 64] >> bit % 64;
        if (bit % 64 + width > 64) x |= in[bit / 64 + 1] << (64 - bit % 64);
        out[i] = x & ((1ull << width) - 1);
    }
    return 0;
}

// CHECK: bit fields{{.*}} in straddle_bytes]
KERNEL(straddle_bytes, u8, u8) {
    for (size_t i = 0; i < n; i++) out[i] = (in[i * 5 / 8] << 8 | (i * 5 % 8 > 3 ? in[i * 5 / 8 + 1] : 0)) >> (11 - i * 5 % 8) & 31;
    return 0;
}

// The mask is wider than the field where k is odd, so the original loop runs.
// CHECK: bit fields{{.*}} in straddle_with_any_mask]
KERNEL(straddle_with_any_mask, u32, u32) {
    for (int i = 0, bit = 0; i < (int)n; i++, bit += 13) {
        u32 x = in[bit / 32] >> bit % 32;
        if (bit % 32 > 19) x |= in[bit / 32 + 1] << (32 - bit % 32);
        out[i] = x & (k % 2 ? 0x3fff : 0x1fff);
    }
    return 0;
}

// The first load has a window, and the shift of the second is under the guard of its gather.
// CHECK: bit fields{{.*}} in guarded_second_byte]
KERNEL(guarded_second_byte, u8, u8) {
    for (size_t i = 0, width = k % 8 + 1; i < n; i++) {
        u64 x = in[i * width / 8] >> i * width % 8;
        if (i * width % 8 + width > 8) x |= (u64)in[i * width / 8 + 1] << (8 - i * width % 8);
        out[i] = x;
    }
    return 0;
}

// A field that has just one bit in the next word loses it.
// CHECK-NOT: bit fields{{.*}} in straddle_too_late]
KERNEL(straddle_too_late, u32, u32) {
    for (size_t i = 0, bit = 0; i < n; i++, bit += 13) {
        u32 x = in[bit / 32] >> bit % 32;
        if (bit % 32 > 20) x |= in[bit / 32 + 1] << (32 - bit % 32);
        out[i] = x & 0x1fff;
    }
    return 0;
}

// CHECK: bit fields{{.*}} in unpack_big_endian]
KERNEL(unpack_big_endian, u16, u8) {
    for (int i = 0, width = k % 16 + 1, bit = k; i < (int)n; i++, bit += width) {
        const u8 *p = in + (bit >> 3);
        out[i] = ((u32)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]) << (bit & 7) >> (32 - width);
    }
    return 0;
}

// ASM-LABEL: dot_nibbles:
// ASM: vpmaddubsw
KERNEL(dot_nibbles, int8_t, u8) {
    int sum = 0;
    for (size_t i = 0; i < n; i++) sum += ((in[i] & 15) - 8) * out[i] + (in[i] >> 1) * out[n + i];
    return sum;
}

// ASM-LABEL: dot_blocks:
// ASM: vpmaddubsw
KERNEL(dot_blocks, int8_t, u8) {
    u64 hash = 0;
    for (size_t block = 0; block < n / 8; block++, in += 16, out += 32) {
        int sum = 0;
        for (int i = 0; i < 16; i++) sum += ((in[i] & 15) - 8) * out[i] + ((in[i] >> 4) - 8) * out[i + 16];
        hash = (hash ^ sum) * 1099511628211;
    }
    return hash;
}

// Two of these products may not fit in 16 bits.
// ASM-LABEL: dot_bytes:
// ASM-NOT: vpmaddubsw
KERNEL(dot_bytes, int8_t, u8) {
    int sum = 0;
    for (size_t i = 0; i < n; i++) sum += in[i] * out[i];
    return sum;
}

// CHECK-NOT: {{bit packing|bitmap update}}
KERNEL(two_bits_apart, u8, u8) {
    u64 word = 0;
    for (size_t i = 0; i < n; i++) word ^= (u64)(in[i] > 99) << (2 * i & 63);
    return word;
}

KERNEL(half_of_each_word, u32, u8) {
    for (size_t i = 0; i < n; i++) out[i >> 5] ^= (u32)(in[i] > 99) << (i & 15);
    return 0;
}

KERNEL(with_carries, u32, u8) {
    for (size_t i = 0; i < n; i++) out[i >> 5] += (u32)(in[i] > 99) << (i & 31);
    return 0;
}
