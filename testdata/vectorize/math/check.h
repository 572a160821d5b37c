// Checks two builds of functions.h against the C library in a higher precision.
//
//	check COUNT                 the greatest errors in a seeded sample of COUNT operands
//	check COUNT all [FUNCTION]  those of every float too, for all functions or one
//	check COUNT hash [second]   only a hash of each build's results; with "second", the first build does not run
#define _GNU_SOURCE
#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "functions.h"

extern const struct loops first[], second[];
static const struct loops *builds[] = {first, second};

#define LIST_NAME(name, ...) #name,
#define LIST_INDEX(name, ...) INDEX_##name,
static const char *const names[] = {FUNCTIONS(LIST_NAME)};
enum { FUNCTIONS(LIST_INDEX) FUNCTION_COUNT, BUILD_COUNT = 2, BATCH = 1024, MAX_ULP = 2 };

static long double compute_reference(int function, long double x, long double y) {
#define CALL_LONG(name, ...) case INDEX_##name: return name##l(__VA_ARGS__);
    switch (function) { FUNCTIONS(CALL_LONG) }
    abort();
}

static uint64_t state;
static uint64_t draw_bits(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state ^ state >> 29) * 0xd1342543de82ef95u ^ state >> 32;
}
static double draw_signed_unit(void) { return (int64_t)draw_bits() * 0x1p-63; }

static bool has_failed;
static void report_failure(const char *problem, int function, const char *type, int build, double x, double y, double result) {
    static int count;
    if (count++ < 20) fprintf(stderr, "%s: %s %s(%a, %a) is %a in build %d\n", problem, type, names[function], x, y, result, build);
    has_failed = true;
}

static uint64_t hashes[BUILD_COUNT];

#define DEFINE_CHECKS(T, BITS, LIMIT, member) \
    static const T T##_specials[] = {0, INFINITY, NAN, LIMIT##_TRUE_MIN, LIMIT##_MIN / 3, LIMIT##_MIN, LIMIT##_MAX, 1, 0.5, 2, 3, 2.5, 10, \
        1 / LIMIT##_EPSILON, 1 / LIMIT##_EPSILON + 1, 0.5 / LIMIT##_EPSILON + 0.5, 2 / LIMIT##_EPSILON + 2, 1 + LIMIT##_EPSILON, 1 - LIMIT##_EPSILON / 2, 0x1p64}; \
    enum { T##_SPECIAL_COUNT = 2 * sizeof T##_specials / sizeof(T) }; \
    static T get_special_##T(size_t index) { return (index % 2 ? -1 : 1) * T##_specials[index % T##_SPECIAL_COUNT / 2]; } \
    \
    /* Operands of any size, of usual sizes, near 1, near multiples of π/2, and near the limits of exp. */ \
    static T draw_##T(void) { \
        BITS bits = draw_bits(); \
        T any; \
        memcpy(&any, &bits, sizeof any); \
        double unit = draw_signed_unit(); \
        switch (draw_bits() % 8) { \
        case 0: return any; \
        case 1: return 1 + ldexp(unit, -(int)(draw_bits() % 24)); \
        case 2: return (int64_t)ldexp(unit, draw_bits() % 26) * M_PI_2; \
        case 3: return unit * 1.1 * LIMIT##_MAX_EXP; \
        case 4: return ldexp(unit, (int)(draw_bits() % 56) - 28); \
        default: return ldexp(unit, draw_bits() % 4); \
        } \
    } \
    \
    /* Most exponents of pow give a result in range. The first operands are all pairs of special values. */ \
    static void draw_operands_##T(int function, size_t index, T *x, T *y) { \
        *x = draw_##T(), *y = draw_##T(); \
        if (index < T##_SPECIAL_COUNT * T##_SPECIAL_COUNT) { \
            *x = get_special_##T(index), *y = get_special_##T(index / T##_SPECIAL_COUNT); \
        } else if (function == INDEX_pow && index % 4 && isnormal(*x)) { \
            double base = fabs(*x), log2_estimate = base > 0.5 && base < 2 ? (base - 1) * 1.44 : ilogb(base); \
            *y = draw_signed_unit() * 1.1 * LIMIT##_MAX_EXP / log2_estimate; \
            if (index % 4 == 1) *y = rint(*y); else *x = base; \
        } \
    } \
    \
    /* An infinity counts as the number after the greatest. What is not a matter of rounding is an infinite error. */ \
    static double measure_error_##T(T actual, long double expected) { \
        long double limit = ldexpl(1, LIMIT##_MAX_EXP); \
        if (isnan(actual) || isnan(expected)) return isnan(actual) && isnan(expected) ? 0 : INFINITY; \
        if (!signbit(actual) != !signbit(expected)) return INFINITY; \
        if (expected == 0 || isinf(expected)) return actual == expected ? 0 : INFINITY; \
        expected = fminl(fabsl(expected), limit); \
        int exponent = fmin(fmax(ilogbl(expected), LIMIT##_MIN_EXP - 1), LIMIT##_MAX_EXP - 1); \
        return ldexpl(fabsl(fminl(fabsl(actual), limit) - expected), LIMIT##_MANT_DIG - 1 - exponent); \
    } \
    \
    static void check_sample_##T(int function, size_t count, bool has_reference, double *errors) { \
        static T x[BATCH], y[BATCH], results[BUILD_COUNT][BATCH], pieces[BATCH]; \
        state = function; \
        for (size_t done = 0; done < count; done += BATCH) { \
            for (size_t i = 0; i < BATCH; i++) draw_operands_##T(function, done + i, &x[i], &y[i]); \
            for (int build = 0; build < BUILD_COUNT; build++) { \
                builds[build][function].member(results[build], x, y, BATCH); \
                /* Other lanes, other neighbours, the epilogues and the scalar loop must give the same bits. */ \
                for (size_t at = 0, length = 1; at < BATCH; at += length, length = length % 37 + 1) \
                    builds[build][function].member(pieces + at, x + at, y + at, at + length < BATCH ? length : BATCH - at); \
                for (size_t i = 0; i < BATCH; i++) { \
                    BITS bits = 0; \
                    if (!isnan(pieces[i])) memcpy(&bits, &pieces[i], sizeof bits); \
                    hashes[build] = (hashes[build] ^ hashes[build] >> 32 ^ bits) * 0x9e3779b97f4a7c15u; \
                    if (isnan(pieces[i]) ? !isnan(results[build][i]) : memcmp(&pieces[i], &results[build][i], sizeof(T))) \
                        report_failure("depends on the trip count", function, #T, build, x[i], y[i], pieces[i]); \
                } \
            } \
            for (size_t i = 0; has_reference && i < BATCH; i++) { \
                long double expected = compute_reference(function, x[i], y[i]); \
                bool is_special = function == INDEX_pow ? x[i] == 0 || fabs(x[i]) == 1 || !isfinite(x[i]) || y[i] == 0 || !isfinite(y[i]) \
                    : !isnormal(x[i]) && !(x[i] != 0 && (function == INDEX_erf || strstr(names[function], "log")) && isfinite(x[i])); \
                for (int build = 0; build < BUILD_COUNT; build++) { \
                    T actual = results[build][i]; \
                    double error = measure_error_##T(actual, expected); \
                    errors[build] = fmax(errors[build], error); \
                    if (error > MAX_ULP || is_special && !isnan(actual) && actual != (T)expected) \
                        report_failure("wrong result", function, #T, build, x[i], y[i], actual); \
                } \
            } \
        } \
    }

DEFINE_CHECKS(float, uint32_t, FLT, of_floats)
DEFINE_CHECKS(double, uint64_t, DBL, of_doubles)

static double clamp(double x, double limit) { return x > limit ? limit : x < -limit ? -limit : x; }

// The operands of a batch are equally spaced, so their sines follow from the first one's by the addition theorem.
// That is far faster than the library on large operands, and exact enough but for results near zero.
static void compute_sines(int function, double *restrict out, const float *restrict x) {
    static double step, sines[BATCH], cosines[BATCH];
    if (step != x[1] - x[0]) {
        step = x[1] - x[0];
        for (int i = 0; i < BATCH; i++) sines[i] = sin(i * step), cosines[i] = cos(i * step);
    }
    double value = function == INDEX_sin ? sin(x[0]) : cos(x[0]), slope = function == INDEX_sin ? cos(x[0]) : -sin(x[0]);
    for (int i = 0; i < BATCH; i++) out[i] = value * cosines[i] + slope * sines[i];
    for (int i = 0; i < BATCH; i++)
        if (fabs(out[i]) < 0x1p-14 && x[i] > 1) out[i] = compute_reference(function, x[i], 0);
}

// The reference for floats is double, in vectors where the compiler has a vector library. That is slow for operands whose
// results overflow, so exponents are clamped to where a float has long overflowed.
static void compute_references(int function, double *restrict out, const float *restrict x) {
#define MAP(name, expression) case INDEX_##name: for (int i = 0; i < BATCH; i++) out[i] = expression; break;
    switch (function) {
        MAP(exp, exp(clamp(x[i], 200))) MAP(exp2, exp(M_LN2 * clamp(x[i], 200))) MAP(exp10, exp(M_LN10 * clamp(x[i], 200)))
        MAP(log, log(x[i])) MAP(log2, log(x[i]) * M_LOG2E) MAP(log10, log(x[i]) * M_LOG10E)
        MAP(tanh, tanh(x[i])) MAP(erf, erf(x[i]))
    default: compute_sines(function, out, x);
    }
}

typedef float floats __attribute__((ext_vector_type(4), aligned(4)));
typedef double doubles __attribute__((ext_vector_type(4), aligned(8)));
typedef int64_t masks __attribute__((ext_vector_type(4)));

static doubles take_greater(doubles x, doubles y) { return x > y ? x : y; }
static doubles take_lesser(doubles x, doubles y) { return x < y ? x : y; }

// measure_batch is measure_error_float for a whole batch, against sign * expected.
static double measure_batch(const float *actual, const double *expected, double sign) {
    doubles greatest = 0;
    for (int i = 0; i < BATCH; i += 4) {
        doubles a = __builtin_convertvector(*(const floats *)(actual + i), doubles), e = sign * *(const doubles *)(expected + i);
        masks is_nan = a != a, is_comparable = ((masks)a ^ (masks)e) >= 0 && !is_nan && e == e;
        masks are_both_nan = is_nan && e != e;
        a = take_lesser(__builtin_elementwise_abs(a), 0x1p128), e = take_lesser(__builtin_elementwise_abs(e), 0x1p128);
        masks exponent = (masks)take_greater(take_lesser(e, FLT_MAX), FLT_MIN) & 0x7ffll << 52;
        doubles error = __builtin_elementwise_abs(a - e) * (doubles)(((2 * 1023ll + FLT_MANT_DIG - 1) << 52) - exponent);
        greatest = take_greater(greatest, is_comparable ? error : are_both_nan ? (doubles)0 : (doubles)INFINITY);
    }
    return fmax(fmax(greatest[0], greatest[1]), fmax(greatest[2], greatest[3]));
}

// has_monotonic_error reports whether the greatest error of a batch is at one of its ends. That holds if the results
// are one constant, or the operands themselves, and the function is monotonic or the operands tiny.
static bool has_monotonic_error(int function, const float *x, const float *results) {
    bool is_periodic = function == INDEX_sin || function == INDEX_cos;
    if (!isfinite(x[0]) || x[0] == 0 || (is_periodic && fabsf(x[0]) > 0x1p-10f)) return false;
    return !memcmp(results, results + 1, (BATCH - 1) * sizeof(float)) || !memcmp(results, x, BATCH * sizeof(float));
}

static void check_every_float(int function, double *errors) {
    static float operands[2][BATCH], results[BATCH];
    static double expected[BATCH];
    bool is_odd = function == INDEX_sin || function == INDEX_tanh || function == INDEX_erf, is_symmetric = is_odd || function == INDEX_cos;
    bool is_exponential = function <= INDEX_exp10;
    for (uint32_t start = 0; start < 1u << 31; start += BATCH) {
        const float *referenced = 0; // the operands that expected belongs to
        for (uint32_t is_negative = 0; is_negative < 2; is_negative++) {
            float *x = operands[is_negative], *base = is_symmetric ? operands[0] : x;
            for (uint32_t i = 0; i < BATCH; i++) memcpy(&x[i], &(uint32_t){is_negative << 31 | (start + i)}, sizeof(float));
            for (int build = 0; build < BUILD_COUNT; build++) {
                builds[build][function].of_floats(results, x, x, BATCH);
                double error = 0;
                if (has_monotonic_error(function, x, results)) {
                    for (int i = 0; i < BATCH; i += BATCH - 1)
                        error = fmax(error, measure_error_float(results[i], compute_reference(function, is_exponential ? clamp(x[i], 200) : x[i], 0)));
                } else {
                    if (referenced != base) compute_references(function, expected, referenced = base);
                    error = measure_batch(results, expected, is_odd && is_negative ? -1 : 1);
                }
                errors[build] = fmax(errors[build], error);
                if (error > MAX_ULP) report_failure("wrong result in the batch from", function, "float", build, x[0], 0, results[0]);
            }
        }
    }
}

int main(int argc, char **argv) {
    size_t count = strtoull(argv[1], 0, 10);
    const char *mode = argc > 2 ? argv[2] : "";
    bool has_reference = strcmp(mode, "hash");
    if (argc > 3 && !has_reference) builds[0] = second;
    for (int function = 0; function < FUNCTION_COUNT; function++) {
        if (argc > 3 && has_reference && strcmp(argv[3], names[function])) continue;
        double errors[2][BUILD_COUNT] = {0};
        check_sample_float(function, count, has_reference, errors[0]);
        check_sample_double(function, count, has_reference, errors[1]);
        if (!strcmp(mode, "all") && function != INDEX_pow) check_every_float(function, errors[0]);
        if (has_reference) printf("| `%s` | %.2f | %.2f | %.2f | %.2f |\n", names[function], errors[0][0], errors[0][1], errors[1][0], errors[1][1]);
        fflush(stdout);
    }
    for (int build = 0; !has_reference && build < BUILD_COUNT; build++) printf("%016llx\n", (unsigned long long)hashes[build]);
    return has_failed;
}
