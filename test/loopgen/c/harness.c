// Runs two builds of each generated loop on the same data, and prints a line for each loop:
//
//   NAME ok TRIALS SKIPPED
//   NAME wrong WHAT (the trial)
//
// The reference build traps on undefined behaviour, which skips the trial, and reports every
// address that it touches. The candidate then gets arrays that end, or begin, at an unmapped page
// exactly where the reference stopped, and that are read-only if the reference wrote nothing.
#include "layout.h"
#if __has_include(<valgrind/valgrind.h>) && defined(__x86_64__)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_COUNT_ERRORS 0
#endif
#include <sys/auxv.h>
#include <sys/prctl.h>

// The options, by the words on the command line.
static bool brief; // for an emulator: leave out every second trial, and the longest
static bool heap;  // the candidate's arrays are allocations of just the bytes that the reference touched
// Each number is an SVE vector length in bits. The candidate runs at all of them, so that they share the data and the reference's run.
static int vector_bits[8], vector_length_count;

static void set_vector_length(int bits) {
    if ((prctl(PR_SVE_SET_VL, bits / 8) & PR_SVE_VL_LEN_MASK) != bits / 8) fprintf(stderr, "cannot set a vector length of %d bits\n", bits), exit(2);
}

// Only the candidate needs its memory tags checked, which makes qemu five times slower.
static void set_tag_checks(bool is_enabled) {
#ifdef __aarch64__
    if (!(getauxval(AT_HWCAP2) & HWCAP2_MTE)) return;
    if (is_enabled) __asm__ volatile(".arch_extension memtag\n msr tco, #0" ::: "memory");
    else __asm__ volatile(".arch_extension memtag\n msr tco, #1" ::: "memory");
#endif
}

// The part of a slot that lies in mapped memory after its shift.
static i64 get_mapped_start(const struct slot *s) { return s->shift < 0 ? -s->shift : 0; }
static i64 get_mapped_end(const struct slot *s) { return s->bytes + s->shift > SLOT ? SLOT - s->shift : s->bytes; }

// run_on_heap is for memory checkers and heap tagging, which know where each allocation ends.
static int run_on_heap(const struct loop *l, struct results *r) {
    char *blocks[ARRAYS], *pointers[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        struct slot *s = &slots[i];
        if (s->high == 0) s->low = 0;
        blocks[i] = memcpy(malloc(s->high - s->low), s->given + s->low, s->high - s->low);
        pointers[i] = blocks[trial.slot_of[i]] - slots[trial.slot_of[i]].low + trial.offset_of[i];
    }
    set_tag_checks(true);
    int ended = call(l->candidate, pointers, r);
    set_tag_checks(false);
    for (int i = 0; i < ARRAYS; i++) {
        struct slot *s = &slots[i];
        s->shift = 0;
        memcpy(s->writable, s->given, s->bytes);
        memcpy(s->writable + s->low, blocks[i], s->high - s->low);
        free(blocks[i]);
    }
    return ended;
}

static int run_candidate(const struct loop *l, struct results *r) {
    if (heap) return run_on_heap(l, r);
    char *pointers[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        struct slot *s = &slots[i];
        int size = s->alignment, placement = trial.placement < 4 ? trial.placement : below(4);
        if (s->high == 0) s->shift = SLOT; // untouched, so all of it is unmapped
        else if (placement < 2) s->shift = SLOT - s->high;
        else if (placement == 2) s->shift = -s->low;
        else s->shift = 2 * PAGE - s->low - below((s->high - s->low) / size) * size % PAGE; // across pages
        memcpy(s->writable + s->shift + get_mapped_start(s), s->given + get_mapped_start(s), get_mapped_end(s) - get_mapped_start(s));
        struct slot *home = &slots[trial.slot_of[i]];
        pointers[i] = (home->written ? home->writable : home->readable) + home->shift + trial.offset_of[i];
    }
    return call(l->candidate, pointers, r);
}

static bool is_same_real(const struct loop *l, f64 actual, f64 expected) {
    if (isnan(actual) || isnan(expected)) return isnan(actual) && isnan(expected); // LLVM leaves a NaN's bits open
    if (l->loose) return actual == expected || fabs(actual - expected) <= 1e-3 * (1 + fabs(expected));
    return actual == expected && !signbit(actual) == !signbit(expected);
}

static char mismatch[200];
#define MISMATCH(...) (snprintf(mismatch, sizeof mismatch, __VA_ARGS__), false)

static bool is_same_memory(const struct loop *l, int i) {
    const struct array *a = &l->arrays[i];
    const struct slot *s = &slots[i];
    i64 first = get_mapped_start(s), end = get_mapped_end(s);
    if (!memcmp(s->writable + s->shift + first, s->expected + first, end - first)) return true;
    for (i64 at = first; at < end; at += a->size) {
        const char *actual = s->writable + s->shift + at, *expected = s->expected + at;
        i64 index = (at - s->origin) / a->size;
        if (a->is_float && !is_same_real(l, load_real(a, actual), load_real(a, expected)))
            return MISMATCH("memory: %c[%ld] is %.17g, not %.17g", 'a' + i, index, load_real(a, actual), load_real(a, expected));
        if (!a->is_float && load_int(a, actual) != load_int(a, expected))
            return MISMATCH("memory: %c[%ld] is %ld, not %ld", 'a' + i, index, load_int(a, actual), load_int(a, expected));
    }
    return true;
}

static bool candidate_agrees(const struct loop *l, const struct results *expected) {
    struct results actual;
    u64 expected_sunk = sunk;
    unsigned error_count = VALGRIND_COUNT_ERRORS;
    int ended = run_candidate(l, &actual);
    if (VALGRIND_COUNT_ERRORS != error_count) return MISMATCH("valgrind: it reports an error");
    if (ended) return MISMATCH("signal: %s", strsignal(ended));
    if (sunk != expected_sunk) return MISMATCH("calls: sink saw other values");
    for (int i = 0; i < RESULTS; i++) {
        if (actual.ints[i] != expected->ints[i]) return MISMATCH("result: ints[%d] is %ld, not %ld", i, actual.ints[i], expected->ints[i]);
        if (!is_same_real(l, actual.reals[i], expected->reals[i])) return MISMATCH("result: reals[%d] is %.17g, not %.17g", i, actual.reals[i], expected->reals[i]);
    }
    for (int i = 0; i < ARRAYS; i++)
        if (!is_same_memory(l, i)) return false;
    return true;
}

// A mismatch leaves its vector length in current_bits.
static int current_bits;
static bool agrees_at_each_length(const struct loop *l, const struct results *expected) {
    bool agrees = vector_length_count || candidate_agrees(l, expected);
    for (int i = 0; agrees && i < vector_length_count; i++) {
        set_vector_length(current_bits = vector_bits[i]);
        agrees = candidate_agrees(l, expected);
    }
    if (vector_length_count) set_vector_length(vector_bits[0]);
    return agrees;
}

static void describe_trial(const struct loop *l) {
    static const char *const placements[] = {"before a gap", "before a gap", "after a gap", "across pages", "placed variously"};
    printf(" (n=%ld m=%ld k=%ld x=%ld s=t=%g, %s data %s", trial.n, trial.m, trial.k, trial.x, trial.real,
           pattern_names[trial.pattern], placements[trial.placement]);
    for (int i = 0; i < ARRAYS; i++)
        if (trial.slot_of[i] != i) printf(", %c=%c%+ld", 'a' + i, 'a' + trial.slot_of[i], (trial.offset_of[i] - slots[trial.slot_of[i]].origin) / l->arrays[i].size);
    const struct context *p = &trial.context;
    if (l->image.width) printf(", u=%d v=%d w=%d position=%d step=%d", p->strides[0], p->strides[1], p->strides[2], p->position, p->step);
    if (current_bits) printf(", %d-bit vectors", current_bits);
    puts(")");
}

// The lengths go up, so that the first failure is a small one.
static i64 draw_length(int t) {
    if (t < 40) return t / 2 - 1;
    if (t < 90) return 19 + below(52);
    if (t < 110) return (32 << below(4)) + below(3) - 1;
    if (t < 134) return 70 + below(500);
    return t < 136 ? 1000 + below(1200) : LONG_TRIAL;
}

static bool test_loop(const struct loop *l) {
    int trials = 0, skipped = 0;
    start_loop(l);
    for (int t = 0, end = below(4) || brief ? 136 : 137; t < end; t += 1 + brief, trials++) {
        struct results expected;
        make_trial(l, draw_length(t), -1);
        if (run_reference(l, &expected)) skipped++;
        else if (!agrees_at_each_length(l, &expected)) {
            printf("%s wrong %s", l->name, mismatch);
            describe_trial(l);
            return false;
        }
    }
    printf("%s ok %d %d\n", l->name, trials, skipped);
    return true;
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        brief |= !strcmp(argv[i], "brief");
        traps |= !strcmp(argv[i], "traps");
        heap |= !strcmp(argv[i], "heap");
        if (atoi(argv[i])) vector_bits[vector_length_count++] = atoi(argv[i]);
    }
    set_tag_checks(false);
    set_up_slots();
    bool right = true;
    for (int i = 0; i < loop_count; i++) right &= test_loop(&loops[i]);
    return !right;
}
