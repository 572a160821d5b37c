// KERNEL defines a function and registers it with driver.c. With -DREFERENCE it defines the reference instead.
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef u16 any16 __attribute__((may_alias, aligned(1)));
typedef u32 any32 __attribute__((may_alias, aligned(1)));
typedef u64 any64 __attribute__((may_alias, aligned(1)));

// Both arrays have 8 * n + MARGIN bytes, and may be the same. k is below MARGIN / 8.
enum { MARGIN = 4096 };
typedef u64 kernel_function(void *out, const void *in, size_t n, size_t k);
void register_kernel(const char *name, kernel_function *candidate, kernel_function *reference);

#ifdef REFERENCE
#define KERNEL(name, Out, In) \
    kernel_function name, reference_##name; \
    __attribute__((constructor)) static void register_##name(void) { register_kernel(#name, name, reference_##name); } \
    static u64 run_##name(Out *out, const In *in, size_t n, size_t k); \
    u64 reference_##name(void *out, const void *in, size_t n, size_t k) { return run_##name(out, in, n, k); } \
    static u64 run_##name(Out *out, const In *in, size_t n, size_t k)
#else
#define KERNEL(name, Out, In) u64 name(Out *out, const In *in, size_t n, size_t k)
#endif
