// Under -fmath-errno an approximated loop leaves errno as the C library does. It raises no exception that a program
// can trap unless the library does, but for a comparison with a NaN.
// RUN: llopt cc -O2 -march=x86-64-v3 -mllopt -approx-func -mllopt -vector-width=4 -mllopt -require-vectorized=. -DBUILD=actual -c %s -o actual.o
// RUN: clang -O1 -DBUILD=expected -c %s -o expected.o && clang -O1 %s actual.o expected.o -lm -o %t && %t
#include "functions.h"

#ifndef BUILD
#include <errno.h>
#include <fenv.h>
#include <stdio.h>

extern const struct loops actual[], expected[];

static const double operands[] = {0, 1e-320, 1e-42, 0.5, 1, 2.5, 3, 39, 88.7, 89, 104, 128, 150, 400, 709.7, 710, 746, 1024, 1e9, 1e30, 1e300, INFINITY, NAN};
enum { OPERAND_COUNT = 2 * sizeof operands / sizeof *operands, LENGTH = 11, TRAPPED = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW };

static double get_operand(int index) { return index % 2 ? -operands[index / 2] : operands[index / 2]; }

// The operand under test is in one lane of a vector, or in the remainder.
#define CHECK_EFFECTS(T, member) do { \
        T x[LENGTH], y[LENGTH], out[LENGTH]; \
        int errors[2], exceptions[2], at = (i + j) % LENGTH; \
        for (int k = 0; k < LENGTH; k++) x[k] = y[k] = 1.5; \
        x[at] = get_operand(i), y[at] = get_operand(j); \
        for (int build = 0; build < 2; build++) { \
            errno = 0, feclearexcept(TRAPPED); \
            (build ? expected : actual)[function].member(out, x, y, LENGTH); \
            errors[build] = errno, exceptions[build] = fetestexcept(TRAPPED); \
        } \
        if (isnan(x[at]) || isnan(y[at])) exceptions[1] |= FE_INVALID; \
        if (errors[0] != errors[1] || exceptions[0] & ~exceptions[1]) \
            failure_count++, printf("function %d of " #T " %g, %g: errno %d and exceptions %#x, expected %d and %#x\n", \
                                    function, x[at], y[at], errors[0], exceptions[0], errors[1], exceptions[1]); \
    } while (0)

int main(void) {
#define COUNT_ONE(...) +1
    int failure_count = 0;
    for (int function = 0; function < FUNCTIONS(COUNT_ONE); function++)
        for (int i = 0; i < OPERAND_COUNT; i++)
            for (int j = 0; j < OPERAND_COUNT && failure_count < 20; j++) {
                CHECK_EFFECTS(float, of_floats);
                CHECK_EFFECTS(double, of_doubles);
            }
    return failure_count > 0;
}
#endif
