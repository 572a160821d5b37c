// Conversions, complex products and divisions by an invariant give the bits of scalar code, also at the edges of their types.
// RUN: check() { llopt cc -O2 -ffp-contract=off -mllopt -multiversion=off -mllopt -vector-width=8 -mllopt -require-vectorized=. "$@" -DBUILD=actual -c %s -o actual.o && \
// RUN:   clang -O1 "$@" -ffp-contract=off -fno-vectorize -DBUILD=expected -c %s -o expected.o && clang -O1 "$@" -static -fuse-ld=lld %s actual.o expected.o -lm -o check; } && \
// RUN:   check -march=x86-64 && ./check && check -march=x86-64-v3 -fno-math-errno && ./check && check --target=aarch64-linux-gnu && qemu-aarch64 ./check
// RUN: clang -O1 -march=x86-64-v3 -DBUILD=actual -S -emit-llvm %s -o - | llopt -verify-each | FileCheck %s
// RUN: llopt cc -O2 -march=znver4 -mllopt -verify-each -mllopt -vector-width=16 -DBUILD=actual -S %s -o - | grep vcvtneps2bf16.*zmm
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef _Float16 half;
typedef float _Complex complex_float;
typedef double _Complex complex_double;

#ifdef __NO_MATH_ERRNO__
#define POWER_OF_TWO(x) ldexpf(1, x)
#else
#define POWER_OF_TWO(x) x // the call could set errno
#endif

// Each loop maps an array of In, with the invariant k, to an array of Out. The last column is the size of a float in Out, or 0.
#define LOOPS(X) \
    X(divide_i64, int64_t, int64_t, x / k, 0) X(remainder_i64, int64_t, int64_t, x % k, 0) \
    X(divide_u64, uint64_t, uint64_t, x / k, 0) X(remainder_u64, uint64_t, uint64_t, x % k, 0) \
    X(divide_i32, int32_t, int32_t, x / k, 0) X(remainder_i32, int32_t, int32_t, x % k, 0) \
    X(divide_u32, uint32_t, uint32_t, x / k, 0) X(remainder_u32, uint32_t, uint32_t, x % k, 0) \
    X(divide_extended, int64_t, int32_t, (int64_t)x / (k | 1), 0) \
    X(rint_float, long, float, lrintf(x), 0) X(round_float, int, float, lroundf(x), 0) \
    X(rint_double, long, double, llrint(x), 0) X(round_double, long, double, lround(x), 0) \
    X(rint_narrow, int, double, lrint(x), 0) X(round_narrow, short, double, llround(x), 0) \
    X(power_of_two, float, int32_t, POWER_OF_TWO(x), 0) \
    X(extend_half, float, half, x, 4) X(round_to_half, half, float, x, 2) X(scale_half, half, half, x < k ? (half)(x * k) : -x, 2) \
    X(extend_bfloat, float, __bf16, x, 4) X(round_to_bfloat, __bf16, float, x, 0) \
    X(multiply_floats, complex_float, complex_float, x * k, 4) X(multiply_doubles, complex_double, complex_double, x * k, 8)

struct loop {
    const char *name;
    void (*run)(void *, const void *, const void *, size_t);
    int in_bytes, out_bytes, nan_bytes, takes_floats;
};

#ifdef BUILD
// CHECK-LABEL: define {{.*}}@divide_i64(
// CHECK-NOT: div <
// CHECK: mul <4 x i64>
// CHECK-LABEL: define {{.*}}@rint_float(
// CHECK: @llvm.rint.v{{[0-9]+}}f32
// CHECK-LABEL: define {{.*}}@extend_half(
// CHECK: fpext <{{[0-9]+}} x half>
// CHECK-LABEL: define {{.*}}@multiply_floats(
// CHECK: fcmp ord <8 x float>
#define DEFINE(name, Out, In, value, ...) \
    static void name(void *restrict out, const void *in, const void *invariant, size_t count) { \
        In k = *(const In *)invariant; \
        for (size_t i = 0; i < count; i++) { In x = ((const In *)in)[i]; ((Out *)out)[i] = value; } \
    }
#define LIST(name, Out, In, value, nan_bytes) {#name, name, sizeof(In), sizeof(Out), nan_bytes, (In)0.5f != 0},
LOOPS(DEFINE)
const struct loop BUILD[] = {LOOPS(LIST) {0}};
#else
extern const struct loop actual[], expected[];

// Older run-time libraries lack this. It rounds to nearest even by comparing the dropped bits with a half.
__bf16 __truncsfbf2(float x) {
    uint32_t bits;
    memcpy(&bits, &x, 4);
    uint16_t high = bits >> 16, low = bits;
    high = isnan(x) ? high | 0x40 : high + (low > 0x8000 || (low == 0x8000 && high & 1));
    __bf16 result;
    memcpy(&result, &high, 2);
    return result;
}

static uint64_t draw_bits(void) {
    static uint64_t state;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state ^ state >> 29) * 0xd1342543de82ef95u ^ state >> 32;
}

// Integers of any length, near powers of two, and near multiples of k. None is the least signed one unless k allows it.
static uint64_t draw_integer(int bits, uint64_t k) {
    uint64_t any = draw_bits() >> (64 - bits) >> draw_bits() % bits, near = draw_bits() % 3 - 1;
    uint64_t choices[] = {draw_bits(), any, -any, (1ull << draw_bits() % bits) + near, any * k + near};
    uint64_t x = choices[draw_bits() % 5];
    return x << (64 - bits) == 1ull << 63 && ~k << (64 - bits) == 0 ? 0 : x;
}

// Ties of every size. If is_wild, also numbers out of any integer's range, infinities and NaNs.
static double draw_real(int is_wild) {
    static const double edges[] = {INFINITY, NAN, 0, 0x1p31, 0x1p31 - 0.5, 0x1p51, 0x1p63, 65520, 0x1p-25, 0x1p-130, 0.49999997f, 0.49999999999999994};
    double sign = draw_bits() & 1 ? -1 : 1;
    if (is_wild && draw_bits() % 16 == 0) return sign * edges[draw_bits() % 12];
    return sign * ldexp(draw_bits() >> 34 >> draw_bits() % 30, is_wild ? (int)(draw_bits() % 70) - 45 : -(int)(draw_bits() % 3));
}

static void fill(const struct loop *loop, char *to, int bytes, int trial, uint64_t k) {
    static uint16_t counter;
    int size = strstr(loop->name, "multiply") ? loop->in_bytes / 2 : loop->in_bytes;
    for (int at = 0; at < bytes; at += size) {
        union { uint64_t integer; float single; double real; } v;
        if (!loop->takes_floats) v.integer = draw_integer(8 * size, k);
        else if (size == 2) v.integer = counter += 40503; // it visits every value
        else if (size == 4) v.single = draw_real(trial % 2);
        else v.real = draw_real(trial % 2);
        memcpy(to + at, &v, size);
    }
}

// The sign and the payload of a NaN are unspecified.
static void clear_nans(char *data, int bytes, int size) {
    for (int at = 0; size && at < bytes; at += size)
        if (size == 2 ? isnan((float)*(half *)(data + at)) : size == 4 ? isnan(*(float *)(data + at)) : isnan(*(double *)(data + at)))
            memset(data + at, 0xff, size);
}

int main(void) {
    enum { COUNT = 43 };
    static _Alignas(16) char in[COUNT * 16], out[2][COUNT * 16];
    for (int i = 0; actual[i].name; i++)
        for (int trial = 0; trial < 2000; trial++) {
            const struct loop *loop = &expected[i];
            uint64_t k[2] = {0};
            while (!k[0]) fill(loop, (char *)k, loop->in_bytes, trial, 0);
            fill(loop, in, COUNT * loop->in_bytes, trial, k[0]);
            actual[i].run(out[0], in, k, COUNT), loop->run(out[1], in, k, COUNT);
            for (int build = 0; build < 2; build++) clear_nans(out[build], COUNT * loop->out_bytes, loop->nan_bytes);
            if (memcmp(out[0], out[1], COUNT * loop->out_bytes)) return printf("%s differs in trial %d\n", loop->name, trial), 1;
        }
}
#endif
