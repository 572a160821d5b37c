// The tests of this directory define their functions with KERNEL, and driver.c runs them.
#include <stdint.h>

typedef long Function(void *out, void *second, void *in, long stride, long n);

typedef struct {
    const char *name;
    Function *function, *reference;
    int out_size, in_size;
    int may_alias; // whether C allows `in` to overlap `out`; `second` always may
} Kernel;

// KERNEL defines a function, and a reference with the same body, which llopt leaves alone because it has optnone.
#define KERNEL(name, Out, In, ...)                                                                        \
    DEFINE_FUNCTION(noinline, name, Out, In, __VA_ARGS__)                                                 \
    DEFINE_FUNCTION(optnone, name##_reference, Out, In, __VA_ARGS__)                                      \
    __attribute__((used, section("kernels"), aligned(8))) static Kernel name##_kernel = {                 \
        #name, name, name##_reference, sizeof(Out), sizeof(In), sizeof(Out) == sizeof(In) || sizeof(Out) == 1 || sizeof(In) == 1};

#define DEFINE_FUNCTION(attribute, name, Out, In, ...)                                                    \
    __attribute__((attribute)) long name(void *out_, void *second_, void *in_, long stride, long n) {     \
        Out *out = out_, *second = second_;                                                               \
        In *in = in_;                                                                                     \
        __VA_ARGS__;                                                                                      \
        return 0;                                                                                         \
    }

// UNROLLED reaches llopt as straight-line code, and ROLLED as a loop if the file is compiled with -O1.
#define UNROLLED(i, count) _Pragma("clang loop unroll(full)") for (int i = 0; i < (count); i++)
#define ROLLED(i, count) for (long i = 0; i < (count); i++)

#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))
