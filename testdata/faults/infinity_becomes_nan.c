// Under reassociation, a power of the factor must not underflow: infinity times zero is NaN.
// RUN: llopt cc -mllopt -remarks -O2 %s -o x -lm 2>&1 | grep 'linear recurrence' && ./x
#include <math.h>
#include <stdio.h>
__attribute__((noinline, annotate("vectorization"))) float evaluate_polynomial(const float *coefficients, float x, int count) {
    float value = 0;
    for (int i = 0; i < count; i++) value = value * x + coefficients[i];
    return value;
}
int main(int argc, char **argv) {
    float coefficients[128];
    for (int i = 0; i < 128; i++) coefficients[i] = i == 3 ? INFINITY : 1;
    float value = evaluate_polynomial(coefficients, 0.001f * argc, 127 + argc);
    printf("%g\n", value);
    return value != INFINITY;
}
