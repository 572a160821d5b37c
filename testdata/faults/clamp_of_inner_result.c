// A counter that an inner loop advances is no clamp: the inner loop's result has two operands that are no integers.
// RUN: llopt cc -O3 -march=x86-64-v3 -mllopt -remarks %s -o %t 2>&1 | FileCheck %s
// RUN: qemu-x86_64 -cpu max %t
// CHECK: remark: loop not vectorized{{.*}}in list_positions]

__attribute__((noinline)) void list_positions(unsigned char *out, int count, unsigned bits) {
    int position = 1;
    for (int i = 0; i < count; i++) {
        if (bits == 0) {
            out[i] = 0;
            continue;
        }
        for (; bits % 2 == 0; bits /= 2) position++;
        out[i] = position++, bits /= 2;
    }
}

int main(void) {
    unsigned char out[4];
    volatile int count = 4;
    volatile unsigned bits = 0x49;
    list_positions(out, count, bits);
    return !(out[0] == 1 && out[1] == 4 && out[2] == 7 && out[3] == 0);
}
