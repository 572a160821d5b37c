// Tables that are filled at run time are fitted, verified and then computed.
// RUN: clang-22 -O2 -c %S/driver.c -o driver.o
// RUN: llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --check-prefixes=CHECK,X86 --implicit-check-not="computed tables" && clang-22 x.o driver.o -o program && ./program
// RUN: llopt cc -O1 -mllopt -multiversion=off -mllopt -vector-width=4 -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not="computed tables" && clang-22 x.o driver.o -o program && ./program
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -mllopt -multiversion=off -mllopt -vector-width=16 -fno-strict-aliasing \
// RUN:   -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | FileCheck %s --implicit-check-not="computed tables" --implicit-check-not=page-bounded && \
// RUN:   clang-22 -O2 --target=aarch64-linux-gnu -fuse-ld=lld -static x.o %S/driver.c -o program && qemu-aarch64 ./program
// RUN: clang -O1 -march=haswell -S -emit-llvm %s -o - | llopt -speculative-loads=off -remarks -o /dev/null 2>&1 | not grep "computed tables"
// RUN: llopt cc -O2 -mllopt -remarks -c %s -o x.o 2>&1 | grep "computed tables.* in convert_pixels"
// RUN: clang -O1 -march=haswell -fno-unroll-loops -S -emit-llvm %s -o - | llopt -verify-each -multiversion=off | FileCheck %s --check-prefix=IR
#include "kernels.h"

// CHECK: computed tables{{.*}} in weigh_channels]
DEFINE_KERNEL(weigh_channels, for (int i = 0; i < n; i++) {
    int64_t sum = products[in[3 * i]] + products[in[3 * i + 1]] - products[in[3 * i + 2]];
    out[i] = (sum >> 16) + (sum >> 48);
})

// CHECK: computed tables
// X86-SAME: page-bounded
// CHECK-SAME: in add_rounded]
DEFINE_KERNEL(add_rounded, for (int i = 0; i < n; i++) out[i] = clip[in[i] + rounded[in[MAX_COUNT + i]]];)

// CHECK: computed tables{{.*}} in convert_pixels]
DEFINE_KERNEL(convert_pixels, for (int i = 0; i < n; i++) {
    int luma = in[i], u = in[MAX_COUNT + i], v = in[2 * MAX_COUNT + i];
    out[3 * i] = clip[luma - short_rounded[u]];
    out[3 * i + 1] = clip[luma + (int)((products[u] + products[v]) >> 16)];
    out[3 * i + 2] = clip[luma + rounded[v] - 100];
})

// Tables with one model and type share the code that fits them.
// CHECK: computed tables{{.*}} in mix_products]
DEFINE_KERNEL(mix_products, for (int i = 0; i < n; i++) out[i] = (products[in[i]] + other_products[in[MAX_COUNT + i]]) >> 16;)

// CHECK: computed tables{{.*}} in mix_clamps]
DEFINE_KERNEL(mix_clamps, for (int i = 0; i < n; i++) {
    int luma = in[i], chroma = in[MAX_COUNT + i];
    out[i] = clip[luma + rounded[chroma]] ^ other_clip[luma - other_rounded[chroma]];
})

// Short runs get a copy of the loop, which must deliver its result too.
// CHECK: computed tables{{.*}} in return_last]
// IR-LABEL: @return_last(
// IR: {{^}}short.
DEFINE_KERNEL(return_last, int level = -1; for (int i = 0; i < n; i++) out[i] = level = clip[in[i] + rounded[in[MAX_COUNT + i]]]; return level;)

// CHECK: computed tables{{.*}} in sharpen_row]
DEFINE_KERNEL(sharpen_row, for (int i = 0; i < n; i++) out[i] = clip[(6 * in[i + 1] - 2 * in[i] - 2 * in[i + 2] + 1) >> 1];)

// CHECK: computed tables{{.*}} in sum_clamped]
DEFINE_KERNEL(sum_clamped, int sum = 0; for (int i = 0; i < n; i++) sum += short_clip[3 * in[i] - 2 * in[i + 7]]; return sum;)

// A table that only maps its index is taken for a palette or a curve.
DEFINE_KERNEL(map_bytes, for (int i = 0; i < n; i++) out[i] = clip[in[i]];)

// The program may skip these loads, so the scan would find indices that it never uses.
DEFINE_KERNEL(clip_some, for (int i = 0; i < n; i++) if (in[i] & 1) out[i] = clip[in[i] + in[i + 1]];)
DEFINE_KERNEL(clip_until_zero, for (int i = 0; i < n && in[i]; i++) out[i] = clip[in[i] + in[i + 1]];)

// No scan can run ahead of these indices.
DEFINE_KERNEL(clip_running, int level = 0; for (int i = 0; i < n; i++) out[i] = level = clip[level + in[i] - 128];)
DEFINE_KERNEL(clip_twice, for (int i = 0; i < n; i++) out[i] = clip[clip[in[i] + in[i + 1]] - in[i + 2]];)
