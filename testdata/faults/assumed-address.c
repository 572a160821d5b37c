// A load that is invariant only under an assumption must not run before the loop where the first iteration breaks that assumption.
// RUN: clang -O0 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks && clang %t.ll -o %t && %t
#include <sys/mman.h>
#include <unistd.h>

// The vector code takes each chunk for a whole one, and so reads limits[16].
// CHECK: count_chunks, {{.*}}vectorized loop
long count_chunks(int *restrict counts, const long *restrict limits, unsigned long remaining) {
    long i = 0;
    while (remaining) {
        unsigned long size = remaining < 16 ? remaining : 16;
        if (i >= limits[size]) break;
        counts[i++] += 3;
        remaining -= size;
    }
    return i;
}

// The vector code takes the first exit for never taken.
// CHECK: add_within_limit, {{.*}}vectorized loop
void add_within_limit(int *restrict counts, const long *restrict limit, long count) {
    for (long i = 0;;) {
        _Bool isInRange = i < count;
        if (!isInRange || i >= *limit) break;
        counts[i] += 3;
        i += isInRange;
    }
}

int main(void) {
    long page_size = sysconf(_SC_PAGESIZE);
    char *pages = mmap(0, 2 * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page_size, page_size, PROT_NONE)) return 2;
    long *end = (long *)(pages + page_size);
    int counts[100] = {0};
    end[-1] = 70;
    add_within_limit(counts, end, 0);
    add_within_limit(counts, end - 1, 100);
    if (count_chunks(counts, end - 4, 3) != 1 || count_chunks(counts, end - 17, 1600) != 70) return 1;
    return counts[0] != 9 || counts[69] != 6 || counts[70] != 0;
}
