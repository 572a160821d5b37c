// Two 32-bit indices are spilled as one integer. Forwarded to the load of the first, LLVM 19 to 22 used both as its value.
// RUN: clang -O1 -march=x86-64-v2 -S -emit-llvm %s -o - | llopt -multiversion=off -vector-width=2 -remarks -o %t.ll 2>&1 | FileCheck %s
// RUN: llc -O2 -relocation-model=pic -filetype=obj %t.ll -o %t.o && clang %t.o -o %t && %t
// CHECK: add_to_bins, {{.*}}vectorized loop {{.*}}VF 2

__attribute__((noinline)) void add_to_bins(unsigned *restrict bins, const unsigned short *keys, const unsigned *weights, long count) {
    for (long i = 0; i < count; i++) bins[keys[i] & 63] += weights[i];
}

int main(void) {
    unsigned bins[64] = {0};
    add_to_bins(bins, (unsigned short[]){1, 2, 65, 63}, (unsigned[]){10, 20, 30, 40}, 4);
    return bins[1] != 40 || bins[2] != 20 || bins[63] != 40;
}
