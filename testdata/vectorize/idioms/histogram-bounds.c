// Private copies touch no bin that the program does not, and a failed bounds check sees the counts before it.
// RUN: clang-22 --version && llopt cc -O2 -mllopt -remarks %s -o program 2>&1 | FileCheck %s && ./program
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE_SIZE = 4096, COUNT = 20000, BIN_COUNT = 11 };
static unsigned *bins, labels[COUNT];
static unsigned char bytes[COUNT];

static unsigned add_bins(void) {
    unsigned total = 0;
    for (int i = 0; i < BIN_COUNT; i++) total += bins[i];
    return total;
}

__attribute__((noinline, noreturn, cold)) static void check_counts_and_exit(void) { exit(add_bins() != 3 * COUNT - 7); }

// CHECK: private copies{{.*}} in count_bytes]
__attribute__((noinline)) void count_bytes(unsigned *counts, const unsigned char *data, size_t n) {
    for (size_t i = 0; i < n; i++) counts[data[i]]++;
}

// CHECK: private copies{{.*}} in count_labels]
__attribute__((noinline)) void count_labels(unsigned *counts, size_t length, const unsigned *data, size_t n) {
    for (size_t i = 0; i < n; i++) {
        if (data[i] >= length) check_counts_and_exit();
        counts[data[i]]++;
    }
}

int main(void) {
    char *pages = mmap(NULL, 2 * PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE_SIZE, PAGE_SIZE, PROT_NONE);
    bins = (unsigned *)(pages + PAGE_SIZE) - BIN_COUNT;
    for (int i = 0; i < COUNT; i++) labels[i] = bytes[i] = i / 100 % BIN_COUNT;
    count_bytes(bins, bytes, COUNT);
    count_labels(bins, BIN_COUNT, labels, COUNT);
    labels[COUNT - 7] = BIN_COUNT;
    count_labels(bins, BIN_COUNT, labels, COUNT);
    return 1;
}
