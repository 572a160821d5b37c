// A lane that was padded to match its neighbours may be requested again as it was. The packer must then end that attempt.
// RUN: clang -O1 --target=aarch64-linux-gnu -S -emit-llvm %s -o - | timeout 60 llopt -remarks -o %t.ll 2>&1 | FileCheck %s
// RUN: clang --target=aarch64-linux-gnu -static -fuse-ld=lld %t.ll -o %t && qemu-aarch64 %t
// CHECK: sum_transformed, {{.*}}block

#define ROW(r)                                                                                             \
    int p##r = a[8 * r] - b[9 * r], q##r = a[8 * r + 1] - b[9 * r + 1];                                    \
    int s##r = a[8 * r + 2] - b[9 * r + 2], t##r = a[8 * r + 3] - b[9 * r + 3];                            \
    rows[4 * r] = (p##r + t##r) + (q##r + s##r), rows[4 * r + 1] = (p##r + t##r) - (q##r + s##r);          \
    rows[4 * r + 2] = (q##r - s##r) + (p##r - t##r), rows[4 * r + 3] = (q##r - s##r) - (p##r - t##r);
#define ADD(x) { int v = ((x) + 32) >> 6; sum += (v ^ v >> 31) - (v >> 31); }
#define COLUMN(c, op)                                                                                      \
    {                                                                                                      \
        int even = rows[c] + rows[8 + c], odd = rows[4 + c] + rows[12 + c], other = rows[4 + c] op rows[12 + c]; \
        ADD(even + odd) ADD(even - odd) ADD(even + other) ADD(even - other)                                \
    }
#define BODY                                                                                               \
    short rows[16];                                                                                        \
    unsigned sum = 0;                                                                                      \
    ROW(0) ROW(1) ROW(2) ROW(3) COLUMN(0, +) COLUMN(1, +) COLUMN(2, -) COLUMN(3, +) return sum;

__attribute__((noinline)) unsigned sum_transformed(const signed char *a, const signed char *b) { BODY }
__attribute__((noinline, optnone)) static unsigned sum_unoptimized(const signed char *a, const signed char *b) { BODY }

int main(void) {
    signed char a[32], b[32];
    for (int i = 0; i < 32; i++) a[i] = i * i * 37, b[i] = i * 91;
    return sum_transformed(a, b) != sum_unoptimized(a, b);
}
