// Every version rounds alike. Each function also has an integer loop, which alone would justify a version.
// RUN: clang -O1 -DDRIVER -c %s -o driver.o
// RUN: qemu-x86_64 --version && compare() { llopt cc -O2 "$@" -static %s driver.o -lm -o x && qemu-x86_64 -cpu qemu64 ./x > old && qemu-x86_64 -cpu Haswell ./x 2>/dev/null | diff old -; } && \
// RUN:   compare && nm x | grep multiply_add.avx2 && nm x | grep annotated_sum.avx2 && compare -ffp-contract=fast && compare -ffast-math && \
// RUN:   compare -fassociative-math -fno-signed-zeros -fno-trapping-math -freciprocal-math && nm x | grep dot.avx2 && \
// RUN:   compare -mllopt -reassociate && nm x | grep dot.avx2 && compare -O3 -mllopt -reassociate -mllopt -multiversion=x86-64-v3
// RUN: clang --target=aarch64-linux-gnu -O1 -DDRIVER -c %s -o driver.o
// RUN: qemu-aarch64 --version && compare() { llopt cc --target=aarch64-linux-gnu -O2 -mllopt -multiversion=dotprod,sve "$@" -static -fuse-ld=lld %s driver.o -lm -o x && \
// RUN:   qemu-aarch64 -cpu cortex-a53 ./x > old && qemu-aarch64 -cpu max ./x | diff old -; } && \
// RUN:   compare && nm x | grep multiply_add.sve && compare -ffast-math && compare -mllopt -reassociate
#include <math.h>
#include <stdio.h>
#include <string.h>

#define PARAMETERS float *restrict out, const float *a, const float *b, int *restrict counts, int n
#ifdef DRIVER
#define KERNEL(name, attributes, ...) {extern float name(PARAMETERS); print_hash(#name, name);}

static void print_hash(const char *name, float (*kernel)(PARAMETERS)) {
    static float a[4096], b[4096], out[4096];
    static int counts[4096];
    unsigned state = 1, hash = 0;
    for (int i = 0; i < 4096; i++) a[i] = (int)(state = state * 1664525 + 1013904223) / 1.7e9f, b[i] = (state >> 9 & 4095) / 3001.f + .3f;
    for (int n = 0; n < 600; n += n < 70 ? 1 : 37) {
        unsigned bits[601];
        memset(out, 0, sizeof bits);
        out[600] = kernel(out, a + n, b + n % 5, counts, n);
        memcpy(bits, out, sizeof bits);
        for (int i = 0; i <= 600; i++) hash = (hash ^ hash >> 15) * 31 + bits[i];
    }
    printf("%s %x\n", name, hash);
}

int main(void) {
#else
#define KERNEL(name, attributes, ...) \
    attributes float name(PARAMETERS) { \
        for (int i = 0; i < n; i++) \
            if (a[i] > 0) counts[i] = counts[i] * 77u + i; \
        for (int i = 0; i < n; i++) counts[i] *= 77u + i; \
        float s = 0; \
        __VA_ARGS__; \
        return s; \
    }
#endif
#define LOOP for (int i = 0; i < n; i++)
#define FOUR(i) a[i] * b[i] + a[i + 1] * b[i + 1] + a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]

KERNEL(multiply_add, , LOOP out[i] = a[i] * b[i] + a[i + 1])
KERNEL(divide, , LOOP out[i] = a[i] / b[i])
KERNEL(round_down, , LOOP out[i] = floorf(a[i] * 9) + fmaf(a[i], b[i], 1))
KERNEL(annotated_sum, __attribute__((annotate("vectorization"))), LOOP s += a[i])
KERNEL(pragma_sum, , _Pragma("clang loop vectorize(enable)") LOOP s += a[i])
KERNEL(dot, , LOOP s += a[i] * b[i])
KERNEL(double_sum, , double d = 0; LOOP d += (double)a[i] / b[i]; memcpy(out, &d, 8))
KERNEL(product, , s = 1; LOOP s *= 1 + a[i] / 9)
KERNEL(conditional_sum, , LOOP if (a[i] > 0) s += b[i])
KERNEL(strided_sum, , LOOP s += a[2 * i] * b[3 * i])
KERNEL(two_sums, , float t = 0; LOOP s += a[2 * i], t += a[2 * i + 1]; out[0] = t)
KERNEL(unrolled_sum, , float t[4] = {0}; for (int i = 0; i + 3 < n; i += 4) for (int j = 0; j < 4; j++) t[j] += a[i + j]; memcpy(out, t, 16))
KERNEL(sum_until, , LOOP { if (a[i] > 1.25f) break; s += b[i]; })
KERNEL(prefix_sum, , LOOP out[i] = s += a[i])
KERNEL(filter, , LOOP out[i] = s = s * .9f + a[i])
KERNEL(row_sums, , for (int j = 0; j < 9; j++) { float t = 0; LOOP t += a[j * 100 + i] * b[i]; out[j] = t; })
KERNEL(short_rows, , LOOP { float t = 0; for (int j = 0; j < 16; j++) t += a[i + j] * b[j]; out[i] = t; })
KERNEL(distance_sum, , unsigned char *restrict p = (unsigned char *)counts; long d = 3 + n % 40; for (long i = d; i < n; i++) p[i] += p[i - d], s += p[i] * .3f)
KERNEL(fixed_sum, , for (int i = 0; i < 32; i++) s += a[i] * b[i])
KERNEL(block_sum, , s = FOUR(0) + FOUR(4) + FOUR(8) + FOUR(12))
KERNEL(block_chain, , _Pragma("clang loop unroll(full)") for (int i = 0; i < 64; i++) s += a[i])
#ifdef DRIVER
}
#endif
