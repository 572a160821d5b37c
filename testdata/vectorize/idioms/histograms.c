// Histograms in private copies. The driver's bytes of 0 and 1 repeat, and so take the new code.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep 'private copies' | \
// RUN:   FileCheck %s && %S/compare.sh %s x.o
// RUN: clang-22 -O2 -fno-strict-aliasing -S -emit-llvm %s -o in.ll && llopt -verify-each -multiversion=off in.ll -o out.ll && \
// RUN:   clang-22 -O2 -c out.ll -o x.o && %S/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -march=armv8-a+sve -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | \
// RUN:   grep 'private copies' | FileCheck %s && %S/compare.sh %s x.o aarch64
// The intrinsics that free the copies have no suffix before LLVM 18.
// RUN: clang-14 -O1 -S -emit-llvm %s -o - | llopt -multiversion=off | llvm-as-14 | llvm-dis-14 | grep 'call i8. @llvm.stacksave()'
#include "kernel.h"

// CHECK: 4 of 256 bins{{.*}} in count_bytes]
KERNEL(count_bytes, u32, u8) {
    for (size_t i = 0; i < n; i++) out[in[i]]++;
    return 0;
}

// The counters wrap.
// CHECK-NEXT: 4 of 8 bins{{.*}} in narrow_counters]
KERNEL(narrow_counters, u8, u8) {
    while (n--) out[*in++ & 7] += 64;
    return 0;
}

// CHECK-NEXT: 4 of 16 bins{{.*}} in signed_index]
KERNEL(signed_index, u64, int8_t) {
    for (int i = 0; i < (int)n; i++) out[k + 8 + (in[2 * i] >> 4)] -= in[2 * i + 1];
    return 0;
}

// The three arrays overlap for a small k.
// CHECK-NEXT: 2 of 32 bins{{.*}} in count_channels]
KERNEL(count_channels, u16, u8) {
    for (size_t i = 0; i < n; i++, in += 3) out[in[0] >> 3]++, out[k + (in[1] >> 3)]++, out[2 * k + (in[2] >> 3)]++;
    return 0;
}

// CHECK-NEXT: 2 of 4 bins{{.*}} in mixed_widths]
KERNEL(mixed_widths, u32, u8) {
    for (size_t i = 0; i < n; i++) out[in[i] & 3] += 0x55, ((u8 *)out)[k + (in[i] >> 6)] += 0x77;
    return 0;
}

// CHECK-NEXT: 4 of 32 bins{{.*}} in count_selected]
KERNEL(count_selected, u32, u8) {
    for (size_t i = 0; i < n; i++)
        if (in[n + i] & 1) out[in[i] & 31] += in[2 * n + i];
    return 0;
}

// CHECK-NEXT: 4 of 26 bins{{.*}} in count_letters]
KERNEL(count_letters, u32, u8) {
    for (size_t i = 0; i < n; i++)
        if (in[i] >= 'a' && in[i] <= 'z') out[in[i] - 'a']++;
    return 0;
}

// CHECK-NEXT: 4 of 256 bins{{.*}} in runtime_bound]
KERNEL(runtime_bound, u32, int16_t) {
    for (size_t i = 0; i < n; i++)
        if (in[i] >= 0 && in[i] < (int)k) out[in[i]]++;
    return 0;
}

// CHECK-NEXT: 4 of 4 bins{{.*}} in with_totals]
KERNEL(with_totals, u32, u8) {
    u64 hash = k;
    for (size_t i = 0; i < n; i++) out[in[i] & 3]++, out[k] += 3, hash ^= in[i];
    return hash;
}

// Near misses.
// CHECK-NOT: private copies
KERNEL(reads_count, u32, u8) {
    u64 total = 0;
    for (size_t i = 0; i < n; i++) total += out[in[i] & 7]++;
    return total;
}

KERNEL(saturates, u8, u8) {
    for (size_t i = 0; i < n; i++)
        if (out[in[i] & 7] != 255) out[in[i] & 7]++;
    return 0;
}

KERNEL(doubles_count, u32, u8) {
    for (size_t i = 0; i < n; i++) out[in[i] & 7] = 2 * out[in[i] & 7] + 1;
    return 0;
}

KERNEL(stale_count, u32, u8) {
    for (size_t i = 0; i < n; i++) {
        u32 *first = out + (in[i] & 7), *second = out + (in[i] >> 5), a = *first, b = *second;
        *first = a + 1, *second = b + 1;
    }
    return 0;
}

KERNEL(ends_early, u32, u8) {
    for (size_t i = 0; i < n && in[i] != k; i++) out[in[i] & 7]++;
    return 0;
}
