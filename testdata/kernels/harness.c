// Checks or times the builds of one kernel, which are linked in as build_plain, build_llopt and so on.
//
//   main check     compares llopt's build with the plain one
//   main time      prints "size build ns-per-element" for each build
//   main once N    calls each build once with N elements, for a tracer
#define _GNU_SOURCE
#include "harness.h"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, LARGE = 1 << 20, OUT_FACTOR = 4 };

float *fa, *fb, *fo;
double *da, *db, *dout;
int32_t *ia, *ib, *io;
uint32_t *ua;
int16_t *sa, *sb;
uint8_t *ba, *bb, *text, *bo;

#define ARRAY(p, is_output) {#p, (char **)&p, sizeof *p, _Generic(*p, float: 1, double: 1, default: 0), is_output}
static struct array {
    const char *name;
    char **data;
    size_t element;
    bool is_float, is_output;
    char *arena;        // has an unmapped page on either side
    char *given, *want; // copies: before the call, and after the plain build
} arrays[] = {
    ARRAY(fa, 0), ARRAY(fb, 0), ARRAY(da, 0), ARRAY(db, 0), ARRAY(ia, 0), ARRAY(ib, 0), ARRAY(ua, 0), ARRAY(sa, 0),
    ARRAY(sb, 0), ARRAY(ba, 0), ARRAY(bb, 0), ARRAY(text, 0), ARRAY(fo, 1), ARRAY(dout, 1), ARRAY(io, 1), ARRAY(bo, 1),
};
#define EACH(a) for (struct array *a = arrays; a < arrays + sizeof arrays / sizeof *arrays; a++)
static const size_t arena_size = (size_t)LARGE * OUT_FACTOR * 8 + PAGE;

// The peers are linked in only for timing.
__attribute__((weak)) build build_clang, build_gcc;
build build_plain, build_llopt;
static const struct { const char *name; build *code; } builds[] = {
    {"plain", build_plain}, {"llopt", build_llopt}, {"clang", build_clang}, {"gcc", build_gcc}};
enum { BUILDS = sizeof builds / sizeof *builds };

static uint64_t state;
static uint32_t next(void) { return (state = state * 6364136223846793005u + 1442695040888963407u) >> 32; }
static double unit(void) { return next() / 2147483648.0 - 1; }

static size_t outputs(size_t n) { return OUT_FACTOR * n + 8; }
static size_t bytes(const struct array *a, size_t n) { return (a->is_output ? outputs(n) : n) * a->element; }

static void allocate(void) {
    EACH(a) {
        a->arena = (char *)mmap(0, arena_size + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
        a->given = malloc(bytes(a, LARGE));
        a->want = malloc(bytes(a, LARGE));
        if (mprotect(a->arena, arena_size, PROT_READ | PROT_WRITE) || !a->given || !a->want) perror("allocate"), exit(2);
    }
}

// Arrays end at an unmapped page, or start right after one. Trial 0 is the timed data: it has no
// special values, a search ends at its last element, and its arrays are staggered, so that loads
// and stores do not share their low address bits.
static void fill(size_t n, int trial) {
    EACH(a) *a->data = a->arena + (trial == 0 ? (a - arrays + 1) * 192 : trial % 4 == 3 ? 0 : arena_size - bytes(a, n));
    state = n * 977 + trial;
    for (size_t i = 0; i < n; i++) {
        fa[i] = unit(); fb[i] = unit(); da[i] = unit(); db[i] = unit();
        ia[i] = unit() * 1000; ib[i] = unit() * 1000; ua[i] = next();
        sa[i] = next(); sb[i] = next(); ba[i] = next(); bb[i] = next();
        text[i] = next() % 6 ? 'a' + next() % 26 : ' ';
    }
    for (size_t i = 0; i < outputs(n); i++) { fo[i] = dout[i] = unit(); io[i] = bo[i] = next(); }
    if (!reorder && trial % 3 == 2) {
        const float special[] = {NAN, 0.0f, -0.0f, INFINITY, -INFINITY, 1e-42f};
        for (size_t i = 0; i < n; i++)
            if (trial == 5) da[i] = fa[i] = special[next() % 3];
            else if (next() % 16 == 0) da[i] = fa[i] = special[next() % 6];
    }
    setup(n, trial == 0 && n ? n - 1 : trial == 1 ? n : next() % (n + 1));
}

static struct { const char *build; size_t n; int trial, call; } running;

_Noreturn static void fail(const char *what) {
    fprintf(stderr, "%s build, n=%zu trial=%d call=%d: %s\n", running.build, running.n, running.trial, running.call, what);
    _exit(1);
}

static void on_signal(int number) { fail(strsignal(number)); }

static bool close_enough(double got, double want) {
    if (isnan(got) || isnan(want)) return isnan(got) && isnan(want);
    if (reorder) return got == want || fabs(got - want) <= 1e-3 * (1 + fabs(want));
    return got == want && !signbit(got) == !signbit(want);
}

static double real_at(const struct array *a, const char *p) { return a->element == 4 ? *(float *)p : *(double *)p; }

static void compare(const struct array *a, size_t n) {
    if (!memcmp(*a->data, a->want, bytes(a, n))) return;
    for (size_t at = 0; at < bytes(a, n); at += a->element) {
        const char *got = *a->data + at, *want = a->want + at;
        if (a->is_float ? close_enough(real_at(a, got), real_at(a, want)) : !memcmp(got, want, a->element)) continue;
        char what[64];
        snprintf(what, sizeof what, "%s[%zu] differs", a->name, at / a->element);
        fail(what);
    }
}

static result run(int b, size_t n) {
    result r = {0};
    EACH(a) memcpy(*a->data, a->given, bytes(a, n));
    running.build = builds[b].name;
    call(running.call, builds[b].code, n, &r);
    return r;
}

static void check_trial(size_t n, int trial) {
    running.n = n;
    running.trial = trial;
    fill(n, trial);
    EACH(a) memcpy(a->given, *a->data, bytes(a, n));
    for (running.call = 0; running.call < calls; running.call++) {
        result want = run(0, n);
        EACH(a) memcpy(a->want, *a->data, bytes(a, n));
        result got = run(1, n);
        if (got.bits != want.bits || !close_enough(got.real, want.real)) fail("the result differs");
        EACH(a) compare(a, n);
    }
}

static void check(void) {
    const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int i = 0; i < 4; i++) signal(faults[i], on_signal);
    for (size_t n = 0; n < 2200; n += n < 70 ? 1 : n / 3 + 1)
        for (int trial = 0; trial < 8; trial++) check_trial(n, trial);
    // Long enough to overflow a 16-bit counter; a reordered float sum would drift past the tolerance.
    if (!reorder) check_trial(70001, 1);
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

// measure prints each build's best time. Builds take turns, so that noise hits all alike. Each first
// runs untimed for 30 microseconds, since Intel's wide units are slow for a while after narrower code.
static void measure(const char *label, size_t n, bool vary, int count, int rounds) {
    static size_t lengths[4096];
    double best[BUILDS], elements = 0;
    result r;
    fill(n, 0);
    for (int i = 0; i < count; i++) elements += lengths[i] = vary ? 1 + next() % n : n;
    for (int round = 0; round < rounds; round++)
        for (int b = 0; b < BUILDS; b++) {
            if (!builds[b].code) continue;
            for (double woken = now() + 30000; now() < woken;) repeat(builds[b].code, &n, 1, &r);
            double start = now();
            repeat(builds[b].code, lengths, count, &r);
            double took = now() - start;
            if (round == 0 || took < best[b]) best[b] = took;
        }
    for (int b = 0; b < BUILDS; b++)
        if (builds[b].code) printf("%s %s %g\n", label, builds[b].name, best[b] / elements);
}

static void once(size_t n) {
    result r;
    fill(n, 0);
    for (int b = 0; b < BUILDS; b++)
        if (builds[b].code) call(0, builds[b].code, n, &r);
    call(-1, 0, 0, &r); // calls nothing: it shows the tracer where the last build ended
}

int main(int argc, char **argv) {
    allocate();
    if (argc == 2 && !strcmp(argv[1], "check")) check();
    else if (argc == 3 && !strcmp(argv[1], "once")) once(atol(argv[2]));
    else if (argc == 2 && !strcmp(argv[1], "time")) {
        measure("short", 64, true, 4096, 15);
        measure("cached", 4096, false, 16, 40);
        measure("large", LARGE, false, 1, 5);
    } else return fprintf(stderr, "usage: %s check | time | once N\n", argv[0]), 2;
}
