// A copy starts from the input, so it needs the expect pass as the function does.
// RUN: clang -O1 -S -emit-llvm %s -o - | llopt -o out.ll && FileCheck %s < out.ll
// RUN: llc -relocation-model=pic -filetype=obj out.ll -o out.o && clang out.o -o x && ./x
// CHECK-LABEL: define {{.*}} @scale.avx2(
// CHECK-NOT: define
// CHECK: br i1 {{.*}} !prof
__attribute__((noinline)) _Bool __builtin_expect_(long actual, long expected) { return actual == expected; }

__attribute__((noinline)) void scale(unsigned *a, int n) {
    if (__builtin_expect_(n == 7, 1)) __builtin_abort();
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
}

int main(int count, char **arguments) {
    unsigned a[40] = {[39] = 1};
    scale(a, 39 + count);
    return a[39] != 42;
}
