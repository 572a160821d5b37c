// The data of a trial, and the reference build that tells whether a loop may run on it.
#define _GNU_SOURCE
#define OVERRIDES_WEAK_FUNCTION
#include "harness.h"
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    SLOT = 1 << 23,           // bytes for each array
    BELOW = 128, ABOVE = 400, // spare elements around an array, for offsets, overlap and tables
    LONG_TRIAL = 70001,       // overflows a 16-bit counter
    TIMEOUT_SECONDS = 10,            // seconds for one loop's trials
};

// A slot is the memory of one array, and of any that overlap it.
static struct slot {
    char *given, *expected;        // before the call; the reference's copy
    char *writable, *readable; // two views of the candidate's copy, each between unmapped pages
    i64 bytes;
    i64 origin;                // the offset of element 0 of the slot's own array
    int alignment;             // the largest element size of the arrays in the slot
    i64 low, high;             // the reference touched [low, high)
    bool written;
    i64 shift;                 // from an offset in `given` to one in the candidate's copy
} slots[ARRAYS];

static bool traps; // the invalid operation, division by zero and overflow of floats raise SIGFPE
static char *all_expected; // a slot that belongs to no array, and then each one's `expected`

static struct trial {
    i64 n, m, k, x;
    f64 real;
    int pattern, placement;
    bool is_timed; // all arrays have the pattern, and none overlap
    int slot_of[ARRAYS];
    i64 offset_of[ARRAYS];
    struct context context;
} trial;

static u64 state;
static u64 next(void) { // SplitMix64
    u64 z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}
static i64 below(i64 n) { return n > 0 ? (unsigned __int128)next() * (u64)n >> 64 : 0; }
#define ANY(choices) choices[below(sizeof choices / sizeof *choices)]

static sigjmp_buf escape;
// A signal in the harness itself must not jump into a frame that has returned. The timer fires again later.
static volatile bool is_escape_stale;
static void on_signal(int number) {
    if (!is_escape_stale) siglongjmp(escape, number);
    if (number != SIGVTALRM) signal(number, SIG_DFL);
}

static u64 sunk;
void sink(u64 value) { sunk = sunk * 1000003 + value + 1; }

u32 overridden(u32 x) { return x >> 2; }

enum { PANICKED = -1 };
void panic(u64 index) { sink(~index), siglongjmp(escape, PANICKED); }

// ---- What the reference touches, by -fsanitize-coverage=trace-loads,trace-stores.

static inline void touch(char *p, int size, bool is_store) {
    u64 at = p - all_expected;
    if (at >= (ARRAYS + 1) * SLOT) return;
    if (at < SLOT) siglongjmp(escape, SIGSEGV);
    struct slot *s = &slots[at / SLOT - 1];
    i64 offset = at % SLOT;
    if (offset + size > s->bytes) siglongjmp(escape, SIGSEGV);
    if (offset < s->low) s->low = offset;
    if (offset + size > s->high) s->high = offset + size;
    s->written |= is_store;
}
#define TRACE(size) \
    void __sanitizer_cov_load##size(char *p) { touch(p, size, false); } \
    void __sanitizer_cov_store##size(char *p) { touch(p, size, true); }
TRACE(1) TRACE(2) TRACE(4) TRACE(8) TRACE(16)

// ---- Data.

// Those from EXTREMES on are only for pixel and block programs.
enum pattern { RANDOM, MODEST, TINY, EDGES, FLAT, FLAT_EDGE, RISING, FALLING, SEESAW, EXTREMES, POWERS, PATTERNS };
static const char *const pattern_names[] = {"random", "modest", "tiny", "edges", "flat", "flat-edge", "rising", "falling", "seesaw", "extremes", "powers"};

// Filling the arrays is most of the harness's time, so its loop is specialized for each pattern, and calls nothing.
#define INLINE static inline __attribute__((always_inline))

INLINE i64 draw_edge_int(int size) {
#define EDGES_AROUND(top) {0, 1, -1, 2, -2, top, (top) - 1, (top) + 1, (top) >> 1, 127, 128, 255, 256, 65535, ' '}
    static const i64 edges[][15] = {EDGES_AROUND(1ul << 7), EDGES_AROUND(1ul << 15), EDGES_AROUND(1ul << 31), EDGES_AROUND(1ul << 63)};
    return ANY(edges[__builtin_ctz(size)]);
}

INLINE f64 draw_edge_real(void) {
    static const f64 edges[] = {0.0, -0.0, 0.0, -0.0, NAN, NAN, INFINITY, -INFINITY, 1, -1, 1e-42, 3e38, -3e38, 16777216, 0.5};
    f64 edge = ANY(edges);
    return traps && isnan(edge) ? 0 : edge; // As in LLVM, a vector comparison signals on a quiet NaN.
}

INLINE i64 draw_int(int size, int pattern, i64 i) {
    switch (pattern) {
    case RANDOM: return next();
    case TINY: return below(4) - (size > 1);
    case EDGES: case FLAT_EDGE: return draw_edge_int(size);
    case RISING: return i / 2 - BELOW / 2;
    case FALLING: return 120 - i / 2;
    // The running sum stays in range, but the sum of every second element does not.
    case SEESAW: return (i % 2 ? -1 : 1) * (3l << (8 * size - 3));
    case EXTREMES: return (below(2) << (8 * size - 1)) - below(2); // the signed and unsigned limits
    case POWERS: return (below(2) ? 1 : -1) * (1l << below(size > 1 ? 17 : 8)) + below(5) - 2; // around the bounds of clamps
    default: return below(200) - (size > 1 ? 100 : 72);
    }
}

INLINE f64 draw_real(const struct loop *l, int pattern, i64 i) {
    if (l->exact) return pattern == TINY ? -0.0 : below(9) - 4;
    switch (pattern) {
    case RANDOM: return below(16) ? (below(2001) / 1000.0 - 1) / 1024 * (1 << below(20)) : draw_edge_real();
    case TINY: return below(2) ? below(2) : below(8) || traps ? -0.0 : NAN;
    case EDGES: case FLAT_EDGE: return draw_edge_real();
    case RISING: case FALLING: return draw_int(4, pattern, i) * 0.25;
    default: return below(2000001) / 500000.0 - 2;
    }
}

INLINE void store_element(const struct array *a, char *p, i64 integer, f64 real) {
    if (a->is_float && a->size == 4) *(f32 *)p = real;
    else if (a->is_float) *(f64 *)p = real;
    else if (a->size == 1) *(i8 *)p = integer;
    else if (a->size == 2) *(i16 *)p = integer;
    else if (a->size == 4) *(i32 *)p = integer;
    else *(i64 *)p = integer;
}

static f64 load_real(const struct array *a, const char *p) { return a->size == 4 ? *(f32 *)p : *(f64 *)p; }

static i64 load_int(const struct array *a, const char *p) {
    return a->size == 1 ? *(u8 *)p : a->size == 2 ? *(i16 *)p : a->size == 4 ? *(i32 *)p : *(i64 *)p;
}

INLINE void fill_pattern(const struct loop *l, struct array a, const struct slot *s, int pattern) {
    char *start = s->given;
    const i64 count = s->bytes / a.size, zero = l->sentinel ? 1 : 0;
    if (a.is_float)
        for (i64 i = 0; i < count; i++) store_element(&a, start + i * a.size, 0, draw_real(l, pattern, i));
    else
        for (i64 i = 0; i < count; i++) store_element(&a, start + i * a.size, draw_int(a.size, pattern, i) ?: zero, 0);
}

// Flat data is one value with a few outliers, and mostly the same value in every array. So a
// search or a comparison runs for long, and then ends at a random index.
static void fill(const struct loop *l, const struct array *a, struct slot *s, u64 shared_seed) {
    int pattern = trial.is_timed || below(5) ? trial.pattern : below(l->image.width ? PATTERNS : EXTREMES);
    bool flat = pattern == FLAT || pattern == FLAT_EDGE;
    u64 own_seed = next();
    if (below(4)) state = shared_seed;
    i64 integer = draw_int(a->size, pattern, 0);
    f64 real = draw_real(l, pattern, 0);
    state = own_seed;
    switch (pattern) {
#define FILL(pattern) case pattern: fill_pattern(l, *a, s, pattern); break;
    FILL(RANDOM) FILL(MODEST) FILL(TINY) FILL(EDGES) FILL(RISING) FILL(FALLING) FILL(SEESAW) FILL(EXTREMES) FILL(POWERS)
    case FLAT: case FLAT_EDGE:
        store_element(a, s->given, l->sentinel && !integer ? 1 : integer, real);
        for (i64 done = a->size; done < s->bytes; done *= 2) memcpy(s->given + done, s->given, 2 * done < s->bytes ? done : s->bytes - done);
    }
    for (int outliers = below(flat ? 4 : 2); outliers > 0; outliers--) {
        int kind = below(2) ? EDGES : MODEST;
        char *p = s->given + s->origin + below(trial.n * (below(2) ? 1 : a->reach)) * a->size;
        store_element(a, p, draw_int(a->size, kind, 0), draw_real(l, kind, 0));
        if (below(2) && a->is_float) trial.real = load_real(a, p);
        if (below(2) && !a->is_float) trial.x = load_int(a, p);
    }
}

static bool is_same_type(const struct array *a, const struct array *b) { return a->size == b->size && a->is_float == b->is_float; }

// draw_scalars draws all of a trial but its arrays.
static void draw_scalars(const struct loop *l, i64 n, int pattern) {
    static const int patterns[] = {RANDOM, RANDOM, MODEST, MODEST, TINY, EDGES, FLAT, FLAT, FLAT_EDGE, RISING, FALLING, SEESAW};
    trial.n = n >= l->least && n <= l->most ? n : l->least + labs(n) % (l->most - l->least + 1);
    trial.m = below(4) ? below(trial.n + 3) : trial.n;
    trial.k = below(9);
    trial.is_timed = pattern >= 0;
    trial.pattern = trial.is_timed ? pattern : n == LONG_TRIAL ? FLAT_EDGE : ANY(patterns);
    trial.x = draw_int(1 << below(4), below(2) ? EDGES : MODEST, 0);
    trial.real = draw_real(l, below(4) ? MODEST : EDGES, 0);
    trial.placement = below(5);
}

// draw_arrays lays out and fills the arrays of a one-dimensional loop.
static void draw_arrays(const struct loop *l) {
    static const int distances[] = {0, 0, 0, 1, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64};
    u64 shared_seed = next();
    bool overlap = below(3) == 0 && !trial.is_timed;
    int reach = 1;
    for (int i = 0; i < ARRAYS; i++)
        if (l->arrays[i].reach > reach) reach = l->arrays[i].reach;
    for (int i = 0; i < ARRAYS; i++) {
        const struct array *a = &l->arrays[i];
        struct slot *s = &slots[i];
        trial.slot_of[i] = i;
        trial.offset_of[i] = s->origin = BELOW * a->size;
        s->alignment = a->size;
        for (int j = 0; j < i; j++)
            if (overlap && a->may_share && l->arrays[j].may_share && is_same_type(a, &l->arrays[j]) && below(3)) {
                trial.slot_of[i] = trial.slot_of[j];
                trial.offset_of[i] = (BELOW + (below(4) ? ANY(distances) * (below(2) ? 1 : -1) : below(trial.n + 1) % 140)) * a->size;
            }
        s->bytes = trial.slot_of[i] == i ? (BELOW + (overlap ? reach : a->reach) * labs(trial.n) + ABOVE) * a->size : 0;
        if (s->bytes) fill(l, a, s, shared_seed);
    }
    if (l->sentinel) store_element(&l->arrays[0], slots[0].given + (BELOW + trial.n) * l->arrays[0].size, 0, 0);
}

// ---- Running and comparing.

// call returns the number of the signal that ended a build, or 0.
static int call(loop_code *code, char *const p[ARRAYS], struct results *r) {
    memset(r, 0, sizeof *r);
    sunk = 0;
    memcpy(trial.context.arrays, p, sizeof trial.context.arrays);
    const i64 *strides = trial.context.wide_strides;
    int ended = sigsetjmp(escape, 0);
    is_escape_stale = false;
    f32 single = trial.real;
    if (!ended && traps) feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
    if (!ended) code(p[0], p[1], p[2], p[3], p[4], trial.n, trial.m, trial.k, trial.x, single, trial.real, r, &trial.context, strides[0], strides[1], strides[2]);
    is_escape_stale = true;
    if (traps) fedisableexcept(FE_ALL_EXCEPT);
    return ended == PANICKED ? 0 : ended;
}

static int run_reference(const struct loop *l, struct results *r) {
    char *pointers[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        struct slot *s = &slots[i];
        memcpy(s->expected, s->given, s->bytes);
        s->low = SLOT, s->high = 0, s->written = false;
        pointers[i] = slots[trial.slot_of[i]].expected + trial.offset_of[i];
    }
    int ended = call(l->reference, pointers, r);
    // The candidate's copy is positioned by low and high, and every array in it must stay aligned.
    for (struct slot *s = slots; s < slots + ARRAYS; s++)
        if (s->high) s->low &= -s->alignment, s->high = (s->high + s->alignment - 1) & -s->alignment;
    return ended;
}

static char *map(char *at, i64 bytes, int protection, int flags, int file) {
    char *p = mmap(at, bytes, protection, flags, file, 0);
    if (p == MAP_FAILED) perror("mmap"), exit(2);
    return p;
}

static char *map_guarded_view(int file, int protection) {
    char *space = map(0, 3 * SLOT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    return map(space + SLOT, SLOT, protection, MAP_SHARED | MAP_FIXED, file);
}

static void set_up_slots(void) {
    all_expected = map(0, (ARRAYS + 1) * SLOT, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    for (int i = 0; i < ARRAYS; i++) {
        int file = memfd_create("slot", 0);
        if (ftruncate(file, SLOT)) perror("memfd"), exit(2);
        slots[i] = (struct slot){.given = malloc(SLOT), .expected = all_expected + (i + 1) * SLOT,
                                 .writable = map_guarded_view(file, PROT_READ | PROT_WRITE), .readable = map_guarded_view(file, PROT_READ)};
    }
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGVTALRM};
    for (int i = 0; i < 6; i++) sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_NODEFER}, 0);
}

// start_loop seeds the data from the name, and starts the timeout.
static void start_loop(const struct loop *l) {
    state = 0;
    for (const char *c = l->name; *c; c++) state = state * 131 + *c;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {TIMEOUT_SECONDS}, .it_interval = {TIMEOUT_SECONDS}}, 0);
}
