// With AVX-512, llc may never finish a shuffle of 64 bytes whose operand is arithmetic, so llopt hides the operand.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -multiversion=x86-64-v3,x86-64-v4 -remarks -o %t.ll 2>&1 | FileCheck %s
// RUN: llc-22 --version && timeout 60 llc-22 -O2 -relocation-model=pic -filetype=obj %t.ll -o %t.o && clang %t.o -o %t && %t
// RUN: opt-22 -O2 %t.ll | timeout 60 llc-22 -O2 -o %t.s
// RUN: clang -O1 -march=icelake-server -S -emit-llvm %s -o - | llopt -vector-width=64 | timeout 60 llc-22 -O2 -o %t.s
// CHECK-DAG: hash_text, {{.*}}scan, early exit): VF 64
// CHECK-DAG: count_last_run, {{.*}}scan): VF 64

__attribute__((noinline)) unsigned char hash_text(const unsigned char *text, const unsigned char *restrict factors) {
    unsigned char hash = 0;
    for (int i = 0; text[i]; i++) hash = hash * (factors[i] | 1) + text[i];
    return hash;
}

__attribute__((noinline)) unsigned char count_last_run(const signed char *values, int count) {
    unsigned char length = 0;
    for (int i = 0; i < count; i++) length = values[i] < (signed char)i ? length + 1 : 0;
    return length;
}

int main(void) {
    unsigned char text[201] = {0}, factors[200];
    signed char values[120];
    volatile unsigned char expected = 0;
    for (int i = 0; i < 200; i++) {
        text[i] = i + 1, factors[i] = i * 7;
        expected = expected * (factors[i] | 1) + text[i];
    }
    for (int i = 0; i < 120; i++) values[i] = i == 29 ? 127 : -1;
    return hash_text(text, factors) != expected || count_last_run(values, 120) != 90;
}
