// The loops under test. Each build of this file defines the table that BUILD names.
#include <math.h>
#include <stddef.h>

// The name of each function, and its operands.
#define FUNCTIONS(X) \
    X(exp, x) X(exp2, x) X(exp10, x) X(log, x) X(log2, x) X(log10, x) X(sin, x) X(cos, x) X(tanh, x) X(erf, x) X(pow, x, y)

struct loops {
    void (*of_floats)(float *, const float *, const float *, size_t);
    void (*of_doubles)(double *, const double *, const double *, size_t);
};

#ifdef BUILD
#define DEFINE_LOOP(T, name, ...) \
    static void map_##name(T *out, const T *xs, const T *ys, size_t count) { \
        for (size_t i = 0; i < count; i++) { T x = xs[i], y = ys[i]; (void)y; out[i] = __builtin_##name(__VA_ARGS__); } \
    }
#define DEFINE_LOOPS(name, ...) DEFINE_LOOP(float, name##f, __VA_ARGS__) DEFINE_LOOP(double, name, __VA_ARGS__)
#define LIST_LOOPS(name, ...) {map_##name##f, map_##name},
FUNCTIONS(DEFINE_LOOPS)
const struct loops BUILD[] = {FUNCTIONS(LIST_LOOPS)};
#endif
