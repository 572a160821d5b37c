// The types that generated loops are written in, and their descriptions for harness.c.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

// These access an array of any type at any address.
typedef u16 any16 __attribute__((may_alias, aligned(1)));
typedef u32 any32 __attribute__((may_alias, aligned(1)));
typedef u64 any64 __attribute__((may_alias, aligned(1)));

enum { ARRAYS = 5, RESULTS = 12, STRIDES = 3, COEFFICIENTS = 8 };

// The arguments of a pixel or block program that it loads from memory.
struct context {
    void *arrays[ARRAYS];      // a to e
    i32 strides[STRIDES];      // u, v and w
    i64 wide_strides[STRIDES]; // the same values
    i32 position, step;        // 16.16 fixed point: position + n * step is in [0, 3 * n + 4)
    i16 coefficients[COEFFICIENTS];
};

// Where a loop leaves the values that outlive it.
struct results { u64 ints[RESULTS]; f64 reals[RESULTS]; };

// Functions that a compiler can see into: one with several returns, one that calls it and may store, and one that loads and stores.
#define DEFINE_CALLEES(T) \
    static inline T clamp_##T(T x, T low, T high) { if (x < low) return low; if (x > high) return high; return x; } \
    static inline void raise_##T(T *p, T x) { if (*p < x) *p = clamp_##T(x, 3, 100); } \
    static inline T exchange_##T(T *restrict p, T x) { T old = *p; *p = x; return old; }
DEFINE_CALLEES(i8) DEFINE_CALLEES(u8) DEFINE_CALLEES(i16) DEFINE_CALLEES(u16)
DEFINE_CALLEES(i32) DEFINE_CALLEES(u32) DEFINE_CALLEES(i64) DEFINE_CALLEES(u64)

// The linker replaces this definition with the one in trial.h, so a compiler must not inline it.
#ifndef OVERRIDES_WEAK_FUNCTION
__attribute__((weak)) u32 overridden(u32 x) { return x >> 1; }
#endif

// sink stands for any call that a compiler cannot see into. It records its arguments in order.
void sink(u64 value);
// panic stands for the handler of a failed bounds check. It records its argument, and ends the call.
__attribute__((cold, noreturn)) void panic(u64 index);

// A loop declares its own types for the pointers, and for n, which the calling conventions allow.
// m is a second bound near n; k is from 0 to 8; x, s and t are often values from the arrays.
// Only pixel and block programs declare p and the row strides u, v and w, which count elements.
typedef void loop_code(void *a, void *b, void *c, void *d, void *e, i64 n, i64 m, i64 k, i64 x, f32 s, f64 t,
                       struct results *r, const struct context *p, i64 u, i64 v, i64 w);

struct array {
    int size;     // of an element, in bytes; 0 if there is no such array
    int is_float;
    int reach;    // indices are below reach * n, plus a margin
    int may_share; // it may overlap an earlier array of its type
};

// The geometry of a pixel or block program. All zero for any other.
struct image {
    int width;              // of a row, in elements; strides are drawn near it
    int rows;               // run-time strides are multiplied by at most rows + rows_per_iteration * n
    int rows_per_iteration;
    int margin;             // the largest multiple of a constant stride, in elements
};

struct loop {
    const char *name;
    loop_code *reference, *candidate;
    i64 least, most; // the range of n
    int sentinel;    // the first array must hold a zero
    int exact;       // floats may be reordered, so they are small integers, for which order does not matter
    int loose;       // ... or else they are compared with a tolerance
    int has_branch;
    struct array arrays[ARRAYS];
    struct image image;
};

extern const struct loop loops[];
extern const int loop_count;
