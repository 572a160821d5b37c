// Once optnone is gone, llc 19 must not fold lrint and its truncation into a 32-bit conversion.
// RUN: clang-19 -O0 -fno-math-errno -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -multiversion=off -o %t.ll && FileCheck %s < %t.ll
// RUN: llc-19 -O2 -relocation-model=pic -filetype=obj %t.ll -o %t.o && clang %t.o -o %t -lm && qemu-x86_64 -cpu max %t

// CHECK-LABEL: @round_all(
// CHECK: x double>
// CHECK: [[ROUNDED:%[0-9]+]] = call i64 @llvm.lrint.i64.f64
// CHECK-NEXT: freeze i64 [[ROUNDED]]
void round_all(int *restrict out, const double *in, int count) {
    for (int i = 0; i < count; i++) out[i] = (int)__builtin_lrint(in[i]);
}

void round_through_variable(unsigned *restrict out, const double *in, int count) {
    for (int i = 0; i < count; i++) {
        long rounded = __builtin_lrint(in[i]);
        out[i] = rounded;
    }
}

static double input[100];
static int low_words[100];
static unsigned unsigned_low_words[100];

int main(void) {
    for (long i = 0; i < 100; i++) input[i] = i * 1000000007;
    round_all(low_words, input, 100);
    round_through_variable(unsigned_low_words, input, 100);
    for (long i = 0; i < 100; i++)
        if (low_words[i] != (int)(i * 1000000007) || unsigned_low_words[i] != (unsigned)(i * 1000000007)) return 1;
    return 0;
}
