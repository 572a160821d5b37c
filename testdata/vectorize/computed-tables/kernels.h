// Each kernel has an unoptimized copy as its reference. driver.c compares the two.
#include <stdint.h>

// A kernel may index the products and the rounded tables with a byte, and the clamps from -CLAMP_REACH to CLAMP_REACH - 1.
enum { CLAMP_REACH = 1024, MAX_COUNT = 1500 };
#define PARAMETERS \
    uint8_t *out, const uint8_t *in, const int64_t *products, const int32_t *rounded, const int16_t *short_rounded, const uint8_t *clip, \
    const int16_t *short_clip, const int64_t *other_products, const int32_t *other_rounded, const uint8_t *other_clip, int n

typedef struct { const char *name; long (*optimized)(PARAMETERS), (*reference)(PARAMETERS); } kernel;
void add_kernel(kernel entry);

#define DEFINE_KERNEL(function, ...) \
    __attribute__((noinline)) long function(PARAMETERS) { __VA_ARGS__ return 0; } \
    __attribute__((noinline, optnone)) static long reference_##function(PARAMETERS) { __VA_ARGS__ return 0; } \
    __attribute__((constructor, noinline, optnone)) static void register_##function(void) { add_kernel((kernel){#function, function, reference_##function}); }
