/* Branch hints and floating-point marks for llopt, for C and C++.
 *
 * Code that uses this header compiles with any compiler, with or without llopt.
 */
#ifndef LLOPT_H
#define LLOPT_H

/* LLOPT_LIKELY(condition) is the truth value of condition, which is likely 1. */
#if defined(__clang__) && !defined(__OPTIMIZE__)
/* At -O0 clang drops __builtin_expect, but inlines nothing: llopt finds this
 * call by its name, and replaces it with weights on the branch. */
#if defined(__cplusplus) && __cplusplus >= 201103L
constexpr
#endif
static __inline__ int __builtin_expect_equal(int actual, int expected) { return actual == expected; }
#define LLOPT_LIKELY(condition) __builtin_expect_equal(!!(condition), 1)
#elif defined(__GNUC__) || defined(__clang__)
/* The optimizer would inline a function, and the hint would be gone. It turns
 * the builtin into branch weights, which last. */
#define LLOPT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#else
#define LLOPT_LIKELY(condition) (!!(condition))
#endif

/* __builtin_expect_(actual, expected) is actual == expected, which is likely.
 * Each argument is evaluated once. */
#define __builtin_expect_(actual, expected) (!!LLOPT_LIKELY((actual) == (expected)))

/* A project's own likely and unlikely stay as they are. */
#ifndef likely
#define likely(condition) (!!LLOPT_LIKELY(condition))
#endif
#ifndef unlikely
#define unlikely(condition) (!LLOPT_LIKELY(!(condition)))
#endif

/* LLOPT_REORDER before a function, or LLOPT_REORDER_LOOP before a loop, lets
 * its float sums and products be computed in any order. That can change their
 * last bits. NaNs, infinities and signed zeros keep their meaning.
 *
 *     LLOPT_REORDER float sum(const float *a, int n) { ... }
 */
#ifdef __clang__
/* The annotation belongs to the function, so an inlined copy would lose it. */
#define LLOPT_REORDER __attribute__((annotate("vectorization"), noinline))
#define LLOPT_REORDER_LOOP _Pragma("clang loop vectorize(enable)")
#else
#define LLOPT_REORDER
#define LLOPT_REORDER_LOOP
#endif

/* LLOPT_APPROX_FUNC before a function lets llopt replace its calls of exp, log,
 * pow, sin and their kin with inline vector code, whose error is at most 2 ULP.
 * It may be combined with LLOPT_REORDER; neither implies the other.
 *
 *     LLOPT_APPROX_FUNC void activate(float *a, int n) { ... }
 */
#ifdef __clang__
#define LLOPT_APPROX_FUNC __attribute__((annotate("approx_func"), noinline))
#else
#define LLOPT_APPROX_FUNC
#endif

#endif
