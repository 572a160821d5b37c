// Before AVX2, llc shifts lanes left through a conversion from floats, which is invalid for 31 bits.
// RUN: clang -O1 -march=x86-64 -S -emit-llvm %s -o in.ll && llopt -remarks -vector-width=4 in.ll -o out.ll 2>&1 | grep 'shift_values.*vectorized loop'
// RUN: clang -O2 -Xclang -disable-llvm-passes out.ll -o x -lm && ./x
#define _GNU_SOURCE
#include <fenv.h>
__attribute__((noinline)) void shift_values(unsigned *restrict values, const unsigned *amounts, int count) {
    for (int i = 0; i < count; i++) values[i] <<= amounts[i];
}
int main(int argc, char **argv) {
    static unsigned values[64] = {1}, amounts[64] = {31};
    feenableexcept(FE_INVALID);
    shift_values(values, amounts, 63 + argc);
    return values[0] != 1u << 31;
}
