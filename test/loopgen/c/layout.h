// The strides and the memory layout of a trial of a pixel or block program.
#include "trial.h"

static i64 get_max(i64 a, i64 b) { return a > b ? a : b; }

static i64 draw_stride(i64 width) {
    const i64 strides[] = {width, width, width + 1, width - 1, 2 * width, 2 * width, width / 2, 0, 1, 16, 32, below(width), width + below(24)};
    return ANY(strides) * (below(4) ? 1 : -1);
}

static void draw_context(const struct loop *l) {
    static const int coefficients[] = {0, 1, -1, 64, 127, 128, 129, -127, -128, -129, 255, 256, 32767, -32767, -32768};
    struct context *p = &trial.context;
    bool are_equal = below(2);
    for (int i = 0; i < STRIDES; i++)
        p->wide_strides[i] = p->strides[i] = trial.is_timed ? 32 : i && are_equal ? p->strides[0] : draw_stride(l->image.width);
    for (int i = 0; i < COEFFICIENTS; i++) p->coefficients[i] = below(3) ? ANY(coefficients) : below(2) ? below(65) : (i16)next();
    p->step = (below(2) ? below(7) << 15 : below(3 << 16)) * (below(6) ? 1 : -1);
    p->position = below(2) * below(4 << 16) + get_max(0, -p->step * labs(trial.n));
}

// can_share reports whether array i may move into a slot. C lets only bytes alias another element size.
static bool can_share(const struct loop *l, int i, int slot) {
    const struct array *a = &l->arrays[i];
    for (int j = 0; j < i; j++) {
        const struct array *b = &l->arrays[j];
        if (trial.slot_of[j] == slot && !(b->may_share && (a->size == b->size || a->size == 1 || b->size == 1))) return false;
    }
    return a->may_share;
}

// draw_distance returns a distance in elements: equal, partly overlapping, side by side, or rows apart.
static i64 draw_distance(i64 width) {
    i64 stride = ANY(trial.context.strides);
    const i64 distances[] = {0, 0, 0, 0, 1, 2, 3, 4, below(width), width - 1, width, width, stride, stride + below(3) - 1,
                             below(4) * stride + width, below(65), below(trial.n + 1)};
    return ANY(distances) * (below(2) ? 1 : -1);
}

// fill_slots sizes and fills the slots. Array i starts distances[i] bytes after the origin of its slot.
static void fill_slots(const struct loop *l, const i64 distances[ARRAYS]) {
    i64 stride = 0, n = labs(trial.n);
    for (int i = 0; i < STRIDES; i++) stride = get_max(stride, labs(trial.context.strides[i]));
    i64 margin = l->image.margin + (l->image.rows + l->image.rows_per_iteration * n) * stride;
    u64 shared_seed = next();
    for (int slot = 0; slot < ARRAYS; slot++) {
        struct slot *s = &slots[slot];
        i64 before = 0, after = 0;
        s->alignment = 1;
        for (int i = 0; i < ARRAYS; i++) {
            const struct array *a = &l->arrays[i];
            if (trial.slot_of[i] != slot) continue;
            s->alignment = get_max(s->alignment, a->size);
            before = get_max(before, (BELOW + margin) * a->size - distances[i]);
            after = get_max(after, (margin + a->reach * n + ABOVE) * a->size + distances[i]);
        }
        s->origin = (before + 7) & -8;
        s->bytes = s->origin + ((after + 7) & -8);
        if (s->bytes) fill(l, &l->arrays[slot], s, shared_seed);
    }
    for (int i = 0; i < ARRAYS; i++) trial.offset_of[i] = slots[trial.slot_of[i]].origin + distances[i];
}

// join_footprints moves two separate arrays so that the ranges that the reference accesses are
// adjacent, or share one or two elements. An overlap check that is off by one fails only there.
static void join_footprints(const struct loop *l) {
    struct results unused;
    if (run_reference(l, &unused)) return;
    for (int attempt = 0; attempt < 8; attempt++) {
        int i = 1 + below(ARRAYS - 1), j = below(i);
        const struct slot *moved = &slots[i], *fixed = &slots[j];
        if (!moved->high || !fixed->high || !(moved->written || fixed->written) || !can_share(l, i, j)) continue;
        i64 size = l->arrays[i].size, shared = (below(2) ? 1 : below(3)) * size, distances[ARRAYS] = {0};
        i64 shift = below(2) ? fixed->high - shared - moved->low : fixed->low + shared - moved->high;
        distances[i] = (shift + moved->origin - fixed->origin) & -size;
        trial.slot_of[i] = j;
        fill_slots(l, distances);
        return;
    }
}

static void draw_images(const struct loop *l) {
    static const int patterns[] = {RANDOM, RANDOM, RANDOM, EXTREMES, EXTREMES, EXTREMES, EDGES, EDGES, POWERS, POWERS, MODEST, TINY, FLAT_EDGE};
    enum { SEPARATE, OVERLAPPING, JOINED };
    static const int layouts[] = {SEPARATE, SEPARATE, SEPARATE, OVERLAPPING, OVERLAPPING, JOINED};
    int layout = trial.is_timed ? SEPARATE : ANY(layouts);
    if (!trial.is_timed) trial.pattern = ANY(patterns);
    draw_context(l);
    i64 distances[ARRAYS] = {0};
    for (int i = 0; i < ARRAYS; i++) {
        int slot = i ? trial.slot_of[below(i)] : 0;
        bool shares = i && layout == OVERLAPPING && below(4) && can_share(l, i, slot);
        trial.slot_of[i] = shares ? slot : i;
        if (shares) distances[i] = draw_distance(l->image.width) * l->arrays[i].size;
    }
    fill_slots(l, distances);
    if (layout == JOINED) join_footprints(l);
}

// make_trial draws the data for n iterations. A negative pattern is drawn too, and then arrays may overlap.
static void make_trial(const struct loop *l, i64 n, int pattern) {
    draw_scalars(l, n, pattern);
    if (l->image.width) draw_images(l);
    else draw_arrays(l);
}
