// Compares each kernel with its reference: with tables that hold their models, that differ in one entry, that
// end at an unmapped page just past the entries that the data selects, and that the output overwrites.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels.h"

enum { PAGE = 4096, TRIAL_COUNT = 360 };
// Each region is two pages, with an unmapped one before and after it.
enum { PRODUCTS, ROUNDED, SHORT_ROUNDED, CLIP, SHORT_CLIP, OTHER_PRODUCTS, OTHER_ROUNDED, OTHER_CLIP, INPUT, OUTPUT, REGION_COUNT, REGION_BYTES = 2 * PAGE };

static kernel kernels[32];
static int kernel_count;
void add_kernel(kernel entry) { kernels[kernel_count++] = entry; }

static uint32_t random_state;
static int draw_below(int limit) { return ((random_state = random_state * 1664525 + 1013904223) >> 8) % limit; }
static int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

static uint8_t *regions[REGION_COUNT];

// Returns the address of entry 0 of a table whose entries from first to last lie at one end of the region, or across its middle.
static void *position_table(int region, int size, int first, int last) {
    int spare_bytes = REGION_BYTES - (last - first + 1) * size, offsets[] = {0, spare_bytes, spare_bytes / 16 * 8};
    return regions[region] + offsets[draw_below(3)] - first * size;
}

static long run_trial(const kernel *k, int is_reference, int trial) {
    random_state = trial * 2654435761u;
    for (int region = 0; region < REGION_COUNT; region++) memset(regions[region], 0x5a, REGION_BYTES);
    int n = trial % 8 ? MAX_COUNT - draw_below(70) : draw_below(70);
    int first = draw_below(2) ? 0 : draw_below(256), last = draw_below(2) ? 255 : first + draw_below(256 - first) / (1 + draw_below(2) * 30);
    uint8_t *in = regions[INPUT], *out = regions[OUTPUT];
    // In one case of two, the ends of the range occur once each.
    int margin = last - first >= 2 && draw_below(2);
    for (int i = 0; i < REGION_BYTES; i++) in[i] = first + margin + draw_below(last - first + 1 - 2 * margin);
    in[draw_below(n + 1)] = first, in[draw_below(n + 1)] = last;

    int64_t *products = position_table(PRODUCTS, 8, first, last);
    int32_t *rounded = position_table(ROUNDED, 4, first, last);
    int16_t *short_rounded = position_table(SHORT_ROUNDED, 2, first, last);
    int slope = draw_below(140001) - 70000, intercept = draw_below(1 << 17), divisor = 1 + draw_below(999), dividend = draw_below(3 * divisor) - divisor;
    int bias = draw_below(3) * 60 - 60, low = draw_below(2) * 16, high = 255 - draw_below(2) * 20;
    for (int i = first; i <= last; i++) {
        products[i] = (int64_t)slope * (i - 128) + intercept;
        rounded[i] = (dividend * i + 256 * divisor + intercept % divisor) / divisor - 384;
        short_rounded[i] = (slope * (i - 128) + intercept) >> 16;
    }
    int least = -CLAMP_REACH, greatest = CLAMP_REACH - 1;
    uint8_t *clip = position_table(CLIP, 1, least, greatest);
    int16_t *short_clip = position_table(SHORT_CLIP, 2, least, greatest);
    for (int i = least; i <= greatest; i++) clip[i] = clamp(i + bias, low, high), short_clip[i] = clamp(i, -300, 200 + bias);

    int64_t *other_products = position_table(OTHER_PRODUCTS, 8, first, last);
    int32_t *other_rounded = position_table(OTHER_ROUNDED, 4, first, last);
    uint8_t *other_clip = position_table(OTHER_CLIP, 1, least, greatest);
    for (int i = first; i <= last; i++) other_products[i] = 7 - 3 * products[i], other_rounded[i] = (intercept + 40000 * i) >> 16;
    for (int i = least; i <= greatest; i++) other_clip[i] = clamp(i - 9, 3, 199);

    int index = (int[]){first, last, first + draw_below(last - first + 1)}[draw_below(3)];
    switch (trial % 15) {
    case 1: products[index] += 1 << 16; break;
    case 2: products[index] += 1ll << 48; break;
    case 3: rounded[index]++; break;
    case 4: short_rounded[index] ^= 0x100; break;
    case 5: clip[index + draw_below(64)] ^= 1; break;
    case 6: short_clip[index - draw_below(64)] ^= 1; break;
    case 7: out = in; break;
    case 8: out = in + 100; break;
    case 9: out = regions[CLIP]; break;
    case 10: out = regions[SHORT_CLIP]; break;
    case 11: for (int i = least; i <= greatest; i++) clip[i] = clamp(i * 9 / 10, 0, 255); break;
    }
    switch (trial % 30) {
    case 15: other_products[index] += 1 << 16; break;
    case 27: other_rounded[index] += 2; break;
    case 28: other_clip[index] ^= 1; break;
    }
    // For y + rounded[v], the clamp then has only the entries that are read. Other kernels keep the whole table.
    if (trial % 15 >= 12 && !strcmp(k->name, "add_rounded") && n > 0) {
        least = CLAMP_REACH, greatest = -CLAMP_REACH;
        for (int i = 0; i < n; i++) {
            int sum = in[i] + rounded[in[MAX_COUNT + i]];
            least = sum < least ? sum : least, greatest = sum > greatest ? sum : greatest;
        }
        clip = position_table(CLIP, 1, least, greatest);
        for (int i = least; i <= greatest; i++) clip[i] = clamp(i + bias, low, high);
    }
    // Stores to the input would give indices outside a short table.
    if (out >= in && out <= in + 100 && last - first < 255) out = regions[OUTPUT];
    long result = (is_reference ? k->reference : k->optimized)(out, in, products, rounded, short_rounded, clip, short_clip, other_products, other_rounded, other_clip, n);
    for (int i = 0; i < 4 * MAX_COUNT; i++) result = result * 1000003ul + out[i];
    return result;
}

int main(void) {
    uint8_t *memory = mmap(0, REGION_COUNT * (REGION_BYTES + PAGE) + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int region = 0; region < REGION_COUNT; region++)
        mprotect(regions[region] = memory + PAGE + region * (REGION_BYTES + PAGE), REGION_BYTES, PROT_READ | PROT_WRITE);
    int failure_count = 0;
    for (kernel *k = kernels; k < kernels + kernel_count; k++)
        for (int trial = 0; trial < TRIAL_COUNT; trial++)
            if (run_trial(k, 0, trial) != run_trial(k, 1, trial)) failure_count++, printf("%s differs in trial %d\n", k->name, trial);
    return failure_count != 0;
}
