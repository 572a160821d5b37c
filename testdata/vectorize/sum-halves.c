// A 64-bit sum of computed 32-bit values stays in 32-bit lanes. The longest run would overflow a lane that is not emptied in time.
// RUN: clang -O1 -march=haswell -DKERNELS -S -emit-llvm %s -o in.ll && llopt in.ll -o out.ll && FileCheck %s < out.ll
// RUN: clang -O1 %s out.ll -o program && ./program
#include <stdint.h>
#include <stdio.h>

#define DEFINE_SUM(name, Total, Element) \
    Total name(const uint32_t *a, long n) { \
        Total sum = 5; \
        for (long i = 0; i < n; i++) sum += (Element)(a[i] ^ (a[i + 1] & 0xff)); \
        return sum; \
    }

#ifdef KERNELS
// CHECK-LABEL: @sum_unsigned(
// CHECK: lshr <8 x i32> {{.*}}i32 16
DEFINE_SUM(sum_unsigned, uint64_t, uint32_t)
// CHECK-LABEL: @sum_signed(
// CHECK: ashr <8 x i32> {{.*}}i32 16
DEFINE_SUM(sum_signed, int64_t, int32_t)
#else
uint64_t sum_unsigned(const uint32_t *a, long n);
int64_t sum_signed(const uint32_t *a, long n);
DEFINE_SUM(expect_unsigned, uint64_t, uint32_t)
DEFINE_SUM(expect_signed, int64_t, int32_t)

int main(void) {
    enum { MAX_COUNT = 1 << 21 };
    static uint32_t a[MAX_COUNT + 1];
    const uint32_t patterns[] = {0xffffffff, 0x8000ffff, 0x7fffffff};
    for (int pattern = 0; pattern < 4; pattern++) {
        for (uint32_t i = 0; i <= MAX_COUNT; i++) a[i] = pattern < 3 ? patterns[pattern] ^ (i & 1 ? 0xff : 0) : i * 2654435761u;
        for (long n = 0; n <= MAX_COUNT; n += n < 70 ? 1 : 2 * n + 1)
            if (sum_unsigned(a, n) != expect_unsigned(a, n) || sum_signed(a, n) != expect_signed(a, n)) {
                printf("a sum differs for n = %ld and pattern %d\n", n, pattern);
                return 1;
            }
    }
    return 0;
}
#endif
