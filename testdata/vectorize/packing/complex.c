// Complex arithmetic keeps its real and imaginary parts interleaved. n counts the elements, m is a distance and k a step or a flag.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o - | llopt -multiversion=off -verify-each -o %t.ll
// RUN: clang -O1 %t.ll -o %t && %t
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks
// RUN: clang -O1 %t.ll -o %t && qemu-x86_64 -cpu max %t
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | llopt -verify-each -o %t.ll
// RUN: clang -O1 --target=aarch64-linux-gnu -fuse-ld=lld -static %t.ll -o %t && qemu-aarch64 %t
#include "../restructuring/driver.h"

#define FOR_ELEMENTS for (long i = 0; i < n; i++)
#define RE(array, index) array[2 * (long)(index)]
#define IM(array, index) array[2 * (long)(index) + 1]

// CHECK: multiply_spectra{{.*}}vectorized loop (packed interleaved lanes)
DEFINE_KERNEL(multiply_spectra, double, FOR_ELEMENTS {
    double re = RE(a, i), im = IM(a, i), gain_re = RE(b, i), gain_im = IM(b, i);
    RE(a, i) = re * gain_re - im * gain_im;
    IM(a, i) = gain_im * re + im * gain_re;
})

// CHECK: combine_halves{{.*}}vectorized loop (packed interleaved lanes)
DEFINE_KERNEL(combine_halves, float, FOR_ELEMENTS {
    float re = RE(b, i) * RE(c, i * k) + IM(b, i) * IM(c, i * k), im = IM(b, i) * RE(c, i * k) - RE(b, i) * IM(c, i * k);
    float first_re = RE(a, i), first_im = IM(a, i);
    RE(a, i) = first_re + re, IM(a, i) = first_im + im;
    RE(b, i) = first_re - re, IM(b, i) = first_im - im;
})

// The direction is an invariant condition.
// CHECK: add_rotated{{.*}}vectorized loop (packed interleaved lanes)
DEFINE_KERNEL(add_rotated, float, FOR_ELEMENTS {
    float re = RE(a, i) * RE(c, i), im = IM(a, i) * RE(c, i), other_re = RE(b, i), other_im = IM(b, i);
    RE(a, i) = k & 1 ? re - other_im : re + other_im;
    IM(a, i) = k & 1 ? im + other_re : im - other_re;
})

// The first row is read again after a store that may overlap it.
// CHECK: update_twice{{.*}}vectorized loop (packed interleaved lanes)
DEFINE_KERNEL(update_twice, float, FOR_ELEMENTS {
    float re = RE(c, i), im = IM(c, i);
    RE(a, i) += im, IM(a, i) -= re;
    RE(b, i) = RE(a, i) - re, IM(b, i) = IM(a, i) - im;
    RE(a, i) *= re, IM(a, i) *= im;
})

// CHECK: update_integers_twice{{.*}}vectorized loop
DEFINE_KERNEL(update_integers_twice, uint16_t, FOR_ELEMENTS {
    uint16_t term = c[i];
    a[i] += term;
    a[i + m] = a[i] ^ term;
    a[i] *= 3;
})

// Here the store between the two does overlap, in half of its bytes.
// CHECK: overwrite_half{{.*}}loop not vectorized
DEFINE_KERNEL(overwrite_half, uint16_t, FOR_ELEMENTS {
    a[i] += c[i];
    ((unsigned char *)&a[i])[1] = b[i];
    b[i] = a[i];
})

// The rows are multiples of an unsigned distance apart, which one check covers.
// CHECK: combine_rows{{.*}}vectorized loop{{.*}} 1 run-time check for overlap
DEFINE_KERNEL(combine_rows, uint32_t, unsigned distance = m; uint32_t *second = a + distance, *third = a + 2 * distance, *fourth = a + 3 * distance; FOR_ELEMENTS {
    uint32_t sum = a[i] + second[i], difference = third[i] - fourth[i];
    a[i] = sum + difference, second[i] = sum - difference, third[i] = sum, fourth[i] = difference;
})

// With this distance, twice it wraps to a small offset.
DEFINE_KERNEL(wrap_rows, uint32_t, unsigned distance = m + ((unsigned)k << 31); uint32_t *second = a + 2 * distance, *third = a + 4 * distance, *fourth = a + 6 * distance; FOR_ELEMENTS {
    uint32_t sum = second[i] + third[i];
    second[i] = sum, third[i] = sum + fourth[i], fourth[i] = sum * 3;
})

int main(void) {
    static const int CASES[][3] = {{0, 0, 0}, {1, 1, 1}, {3, 3, 2}, {4, 4, 1}, {5, 0, 3}, {8, 1, 2}, {33, 33, 0}, {64, 5, 3}, {100, 100, 1}};
    return compare_kernels(CASES, sizeof CASES / sizeof *CASES);
}
