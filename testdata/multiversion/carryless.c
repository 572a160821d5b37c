// A CRC asks for carry-less multiplication, which no level of x86-64 has. Each processor runs the best version that it can.
// RUN: qemu-x86_64 --version && expect_version() { $1 -d in_asm -D log ./x 2>/dev/null && test "$(grep -oE 'crc\.(default|avx|dotprod|sve).*' log | sort -u)" = crc.$2; } && \
// RUN:   llopt cc -O2 -static -mllopt -remarks %s -o x 2>&1 | FileCheck %s && expect_version 'qemu-x86_64 -cpu qemu64' default && \
// RUN:   expect_version 'qemu-x86_64 -cpu Haswell' avx2_pclmul && expect_version 'qemu-x86_64 -cpu Haswell,-pclmulqdq' default && \
// RUN:   llopt cc -O2 -march=x86-64-v3 -static -mllopt -remarks %s -o x 2>&1 | FileCheck %s && expect_version 'qemu-x86_64 -cpu Haswell' avx2_pclmul && \
// RUN:   llopt cc -O2 --target=aarch64-linux-gnu -fuse-ld=lld -static -mllopt -multiversion=dotprod %s -o x && \
// RUN:   expect_version 'qemu-aarch64 -cpu max' dotprod_aes && expect_version 'qemu-aarch64 -cpu cortex-a53' default
// CHECK: function has versions for x86-64-v3+pclmul and x86-64-v3+vpclmulqdq and x86-64-v4+vpclmulqdq
// RUN: llopt cc -O2 -march=x86-64-v4 -S %s -o - | grep -c 'vpclmulqdq.*zmm'
// RUN: llopt cc -O2 -mno-pclmul -S %s -o - | not grep 'pclmulqdq.*mm'
__attribute__((noinline)) unsigned crc(const unsigned char *data, unsigned long size) {
    unsigned remainder = ~0u;
    for (unsigned long i = 0; i < size; i++) {
        remainder ^= data[i];
        for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (remainder & 1) * 0xedb88320;
    }
    return ~remainder;
}

int main(void) {
    static const unsigned char text[] = "The quick brown fox jumps over the lazy dog";
    return crc(text, sizeof text - 1) != 0x414fa339;
}
