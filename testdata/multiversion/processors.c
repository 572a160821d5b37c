// One binary runs on every processor, and enters the best version that the processor supports.
// qemu's log names each function that it translates.
// RUN: llopt cc -O2 -static %s -o x86
// RUN: qemu-x86_64 --version && expect_version() { qemu-x86_64 -cpu $1 -d in_asm -D log ./x86 2>/dev/null && test "$(grep -oE 'add\.(default|avx.*)' log | sort -u)" = add.$2; } && \
// RUN:   expect_version qemu64 default && expect_version core2duo default && expect_version Nehalem default && expect_version SandyBridge default && \
// RUN:   expect_version Haswell,-xsave default && expect_version Haswell,-avx default && expect_version Haswell,-bmi2 default && \
// RUN:   expect_version Haswell,-abm default && expect_version Haswell,level=6 default && expect_version Haswell,-fma avx2 && expect_version Haswell avx2
// RUN: llopt cc --target=aarch64-linux-gnu -mllopt -multiversion=dotprod,sve -O2 -static -fuse-ld=lld %s -o arm
// RUN: qemu-aarch64 --version && expect_version() { qemu-aarch64 -cpu $1 -d in_asm -D log ./arm && test "$(grep -oE "$2\.(default|dotprod|sve)" log | sort -u)" = $2.$3; } && \
// RUN:   expect_version cortex-a53 dot default && expect_version neoverse-n1 dot dotprod && expect_version max,sve=off copy_positive default && \
// RUN:   expect_version max copy_positive sve && expect_version a64fx copy_positive sve
// On AArch64, only a list enables the pass.
// RUN: llopt cc --target=aarch64-linux-gnu -O2 -S %s -o - | not grep __llopt_cpu
#define KERNEL __attribute__((noinline))

KERNEL void add(int *restrict out, const int *in, int n) {
    for (int i = 0; i < n; i++) out[i] += in[i] * in[i];
}

KERNEL unsigned dot(const unsigned char *a, const unsigned char *b, int n) {
    unsigned sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

KERNEL void copy_positive(int *restrict out, const int *in, int n) {
    for (int i = 0; i < n; i++)
        if (in[i] > 0) out[i] = in[i];
}

int main(void) {
    for (int n = 0; n < 200; n++) {
        int in[200], sums[200] = {0}, positives[200] = {0};
        unsigned char bytes[200];
        unsigned expected = 0;
        for (volatile int i = 0; i < n; i++) in[i] = i % 7 - 3, bytes[i] = i * 5, expected += bytes[i] * bytes[i];
        add(sums, in, n);
        copy_positive(positives, in, n);
        for (volatile int i = 0; i < 200; i++)
            if (sums[i] != (i < n ? in[i] * in[i] : 0) || positives[i] != (i < n && in[i] > 0 ? in[i] : 0)) return 1;
        if (dot(bytes, bytes, n) != expected) return 2;
    }
}
