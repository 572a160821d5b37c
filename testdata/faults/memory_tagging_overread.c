// With AArch64 heap tagging, only the aligned 16-byte granule of an accessed byte is readable.
// RUN: for arch in armv8-a armv8-a+sve; do llopt cc -mllopt -remarks --target=aarch64-linux-gnu -march=$arch -O2 -static -fuse-ld=lld %s -o x 2>&1 | grep 'early exit' && GLIBC_TUNABLES=glibc.mem.tagging=3 qemu-aarch64 -cpu max ./x || exit; done
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) size_t find_separator(const char *text) {
    size_t index = 0;
    while (text[index] != 0 && text[index] != ',') index++;
    return index;
}
int main(void) {
    char *text = malloc(12);
    strcpy(text, "hello world");
    return find_separator(text) != 11;
}
