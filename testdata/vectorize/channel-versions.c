// Nests between interleaved and planar arrays get versions for the usual numbers of channels.
// RUN: clang-22 --version && llopt cc -O3 -march=haswell -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='for a width' && %S/idioms/compare.sh %s x.o
// RUN: clang-22 --version && llopt cc -O1 -mllopt -multiversion=off -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='for a width' && %S/idioms/compare.sh %s x.o
// RUN: qemu-aarch64 --version && llopt cc -O2 --target=aarch64-linux-gnu -fno-strict-aliasing -mllopt -remarks -c %s -o x.o 2>&1 | grep remark: | \
// RUN:   FileCheck %s --implicit-check-not='for a width' && %S/idioms/compare.sh %s x.o aarch64
#include "idioms/kernel.h"

// The planes overlap for a small k.
// CHECK: versions for a width of 1 or 2{{.*}} in split_through_pointers]
KERNEL(split_through_pointers, int16_t, int8_t) {
    int16_t *planes[4];
    unsigned channels = k % 5, sample = 0;
    for (int c = 0; c < 4; c++) planes[c] = out + c * (k < 20 ? k : n);
    for (unsigned i = 0; i < (unsigned)n; i++)
        for (unsigned c = 0; c < channels; c++, sample++) planes[c][i] = in[sample];
    return sample;
}

// CHECK: versions for a width of 1 or 2{{.*}} in interleave_and_scale]
KERNEL(interleave_and_scale, float, int16_t) {
    const int16_t *planes[] = {in, in + n, in + k};
    int channels = k % 3;
    for (int i = 0; i < (int)n; i++)
        for (int c = 0; c < channels; c++) *out++ = planes[c][i] * (1.0f / 32768);
    return 0;
}

KERNEL(scattered_planes, u16, u16) {
    size_t channels = k % 4;
    for (size_t i = 0; i < n; i++)
        for (size_t c = 0; c < channels; c++) out[c * k + (in[i] & 255)] = in[i * channels + c];
    return 0;
}
