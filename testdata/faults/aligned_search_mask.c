// An aligned vector may start before iteration 0, where an unsigned lane mask has no lane set.
// RUN: llopt cc -mllopt -remarks -mllopt -predicate=on -O2 %s -o x 2>&1 | grep 'reduction, early exit' && ./x
__attribute__((noinline)) unsigned char hash_text(const unsigned char *text) {
    unsigned char hash = 15;
    for (unsigned long i = 0; text[i]; i++) hash ^= text[i] + i;
    return hash;
}
int main(void) {
    static _Alignas(64) const unsigned char text[] = "..abcdefg";
    unsigned char expected = 15;
    for (volatile int i = 0; i < 7; i++) expected ^= text[2 + i] + i;
    const unsigned char *volatile start = text + 2;
    return hash_text(start) != expected;
}
