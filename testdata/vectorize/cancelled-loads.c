// Two loads of one element are equal only if the store between them is elsewhere, so that needs a check even if they cancel.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -multiversion=off -vector-width=4 -o %t.ll && FileCheck %s < %t.ll
// RUN: clang -O2 %t.ll -o %t && qemu-x86_64 -cpu max %t

// CHECK-LABEL: @add_and_subtract(
// CHECK: <4 x i32>
__attribute__((noinline)) void add_and_subtract(unsigned *total, const unsigned *in, unsigned *restrict out, int count) {
    for (int i = 0; i < count; i++) {
        *total += in[i];
        *total -= in[i];
        out[i] = i * 3;
    }
}

#define KERNEL __attribute__((noinline)) void

KERNEL through_pointer(unsigned *total, const unsigned *in, unsigned *restrict out, int count) {
    for (const unsigned *end = in + count; in != end; in++) *total += *in, *total -= *in, *out++ = 3;
}

KERNEL through_index(unsigned *total, const unsigned *in, const unsigned *restrict index, unsigned *restrict out, int count) {
    for (int i = 0; i < count; i++) *total += in[index[i]], *total -= in[index[i]], out[i] = i * 3;
}

KERNEL exclusive_or(unsigned *total, const unsigned *in, unsigned *restrict out, int count) {
    for (int i = 0; i < count; i++) *total += 1, *total ^= in[i], *total ^= in[i], out[i] = i * 3;
}

unsigned input[64], output[64], indices[64];

int main(void) {
    for (int i = 0; i < 64; i++) input[i] = i + 1, indices[i] = i;
    add_and_subtract(&input[9], input, output, 64);
    through_pointer(&input[10], input, output, 64);
    through_index(&input[11], input, indices, output, 64);
    exclusive_or(&input[12], input, output, 64);
    return (input[9] != 0) | (input[10] != 0) << 1 | (input[11] != 0) << 2 | (input[12] != 64 - 13) << 3;
}
