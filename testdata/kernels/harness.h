// What the `// setup:` and `// run:` lines of a kernel can use, and what harness.c needs from them.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Inputs hold exactly n elements.
extern float *fa, *fb;          // from -1 to 1; some trials put NaNs, infinities and zeros in fa
extern double *da, *db;         // likewise
extern int32_t *ia, *ib;        // from -1000 to 1000
extern uint32_t *ua;            // any value
extern int16_t *sa, *sb;        // any value
extern uint8_t *ba, *bb, *text; // any value; text is lower-case words
// Outputs hold 4 * n + 8 elements, and begin with random contents.
extern float *fo;
extern double *dout;
extern int32_t *io;
extern uint8_t *bo;

// VECTOR lends an array to a C++ kernel as a std::vector, in the layout of libstdc++.
typedef struct { void *begin, *end, *capacity; } vector;
#define VECTOR(p, n) (&(vector){(p), (p) + (n), (p) + (n)})

typedef struct { double real; uint64_t bits; } result;
#define KEEP(r, x) do { __auto_type v_ = (x); \
    if (_Generic(v_, float: 1, double: 1, default: 0)) (r)->real = v_; else (r)->bits = v_; } while (0)

// The rest is generated for each kernel.
typedef void build(void);
extern const int calls;    // how many `// run:` lines there are
extern const bool reorder; // `// float: reorder`
void setup(size_t n, size_t at);
void call(int which, build *b, size_t n, result *r);
void repeat(build *b, const size_t *lengths, int count, result *r); // the first call, at each length
