// Times two builds of each loop named on the command line, and prints a line for each case:
//
//   NAME ITERATIONS PATTERN SPEEDUP
//
// ITERATIONS is how many the loop ran before it left. Flat data makes a condition rare or common,
// and an exit early or late. Random data makes the condition random.
#include "layout.h"

#include <time.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

extern loop_code *const baselines[];

// A branch predictor would learn fewer random elements than RANDOM_ELEMENTS.
enum { ROUNDS = 7, FLAT_ELEMENTS = 20000, RANDOM_ELEMENTS = 60000 };

static f64 get_nanoseconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

// time_round restores the data, since a loop may change what it reads.
// Each call starts `advance` iterations after the one before.
static f64 time_round(const struct loop *l, loop_code *code, i64 call_count, i64 advance) {
    struct results r;
    char *p[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        char *start = slots[i].writable + 832 * i; // loads and stores must not share their low address bits
        p[i] = (char *)memcpy(start, slots[i].given, slots[i].bytes) + trial.offset_of[i];
    }
    memcpy(trial.context.arrays, p, sizeof p);
    const i64 u = trial.context.wide_strides[0]; // a timed trial has equal strides
    f64 start = get_nanoseconds();
    for (i64 call = 0; call < call_count; call++) {
        code(p[0], p[1], p[2], p[3], p[4], trial.n, trial.m, trial.k, trial.x, trial.real, trial.real, &r, &trial.context, u, u, u);
        for (int i = 0; advance && i < ARRAYS; i++) p[i] += advance * l->arrays[i].size;
    }
    return get_nanoseconds() - start;
}

// count_iterations estimates them from the bytes that the reference touched.
static i64 count_iterations(const struct loop *l) {
    i64 most = 0;
    for (int i = 0; i < ARRAYS; i++) {
        i64 count = slots[i].high ? (slots[i].high - slots[i].low) / (l->arrays[i].size * l->arrays[i].reach) : 0;
        if (count > most) most = count;
    }
    return most < trial.n ? most : trial.n;
}

static void time_case(int index, i64 n, int pattern) {
    const struct loop *l = &loops[index];
    struct results expected;
    make_trial(l, n, pattern);
    bool advances = pattern != FLAT && l->has_branch && !l->sentinel && !l->image.width;
    for (int i = 0; advances && i < ARRAYS && l->arrays[i].size; i++) {
        slots[i].bytes += RANDOM_ELEMENTS * l->arrays[i].size;
        fill(l, &l->arrays[i], &slots[i], next());
    }
    // A later call may trap or panic on what an earlier one wrote.
    if (run_reference(l, &expected) || sigsetjmp(escape, 0)) return;
    is_escape_stale = false;
    f64 best[2] = {INFINITY, INFINITY};
    if (count_iterations(l) < trial.n / 2) advances = false; // the other calls would leave elsewhere
    i64 iteration_count = count_iterations(l), call_count = advances ? RANDOM_ELEMENTS / (trial.n + 16) : FLAT_ELEMENTS / (iteration_count + 32);
    for (int round = 0; round < 2 * ROUNDS; round++)
        best[round % 2] = fmin(best[round % 2], time_round(l, round % 2 ? l->candidate : baselines[index], call_count, advances * trial.n));
    printf("%s %ld %s %.3f\n", l->name, iteration_count, pattern_names[pattern], best[0] / best[1]);
}

int main(int argc, char **argv) {
    static const int trip_counts[] = {1, 3, 8, 16, 21, 40, 100, 500, 4096}, patterns[] = {RANDOM, MODEST, FLAT, FLAT};
    set_up_slots();
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON), _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
    for (int index = 0; index < loop_count; index++)
        for (int i = 1; i < argc; i++) {
            if (strcmp(argv[i], loops[index].name)) continue;
            start_loop(&loops[index]);
            for (int t = 0; t < 9 * 4; t++) time_case(index, trip_counts[t / 4], patterns[t % 4]);
        }
}
