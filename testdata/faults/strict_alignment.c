// Under -mstrict-align, no vector is loaded from an address that may be unaligned.
// RUN: llopt cc -mllopt -remarks --target=aarch64-none-elf -ffreestanding -mstrict-align -O2 -S %s -o x.s 2>&1 | grep 'no unaligned access' && ! grep -E 'ldr\s+q' x.s
unsigned long find_byte(const unsigned char *bytes, unsigned long count, unsigned char key) {
    for (unsigned long i = 0; i < count; i++)
        if (bytes[i] == key) return i;
    return count;
}
