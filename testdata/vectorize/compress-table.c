// Without AVX-512, a table gives the shuffle that packs the kept lanes. pext and pdep take hundreds of cycles on Zen 1 and 2.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -multiversion=off -o %t.ll && FileCheck %s --implicit-check-not=bmi.p < %t.ll
// RUN: clang -O2 %t.ll -o %t && qemu-x86_64 -cpu max %t
// RUN: clang-14 -O1 -march=znver2 -S -emit-llvm %s -o - | llopt -multiversion=off -o %t.ll && FileCheck %s < %t.ll
// RUN: clang-14 -O2 %t.ll -o %t && qemu-x86_64 -cpu max %t
// RUN: clang -O1 -march=haswell -S -emit-llvm %s -o - | llopt -multiversion=off -o %t.ll && FileCheck %s --check-prefixes=CHECK,MASKS < %t.ll
// RUN: clang -O2 %t.ll -o %t && qemu-x86_64 -cpu max %t
// RUN: llopt cc -O2 %s -o %t && qemu-x86_64 -cpu max %t

#define DEFINE_FILTER(name, type)                                                                   \
    __attribute__((noinline)) long name(type *restrict out, const type *in, long count) {          \
        long kept = 0;                                                                              \
        for (long i = 0; i < count; i++)                                                            \
            if (in[i] & 1) out[kept++] = in[i];                                                     \
        return kept;                                                                                \
    }                                                                                               \
    __attribute__((optnone, noinline)) static int check_##name(void) {                              \
        /* Each 8 elements are odd where a bit of their index is set, so every mask occurs. */      \
        static type in[2048], out[2049];                                                            \
        for (int i = 0; i < 2048; i++) in[i] = (type)(i * 0x0123456789ABCDEull << 1 | (i / 8 >> i % 8 & 1)); \
        long kept = name(out, in, 2048), expected = 0;                                              \
        for (int i = 0; i < 2048; i++)                                                              \
            if (in[i] & 1 && out[expected++] != in[i]) return 1;                                    \
        return kept != expected || out[kept] != 0;                                                  \
    }

// CHECK-LABEL: define {{.*}}@keep_bytes(
// CHECK: @llopt.set.bit.positions
// CHECK: pshuf.b
DEFINE_FILTER(keep_bytes, unsigned char)
// CHECK-LABEL: define {{.*}}@keep_shorts(
// CHECK: @llopt.set.bit.positions
// CHECK: pshuf.b
DEFINE_FILTER(keep_shorts, unsigned short)
// Wider lanes are packed only where masked stores are fast.
// MASKS-LABEL: define {{.*}}@keep_ints(
// MASKS: @llopt.set.bit.positions
// MASKS: permd
DEFINE_FILTER(keep_ints, unsigned)
// MASKS-LABEL: define {{.*}}@keep_longs(
// MASKS: @llopt.set.bit.positions
// MASKS: permd
DEFINE_FILTER(keep_longs, unsigned long)

int main(void) { return check_keep_bytes() || check_keep_shorts() || check_keep_ints() || check_keep_longs(); }
