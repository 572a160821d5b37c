// A loop with calls that follows 256-bit code gets one vzeroupper before it, and none in each iteration.
// RUN: llopt cc -O2 -march=x86-64-v3 -S %s -o - | FileCheck %s
// RUN: llopt cc -O2 -march=x86-64-v3 -DMAIN %s -o %t && qemu-x86_64 -cpu max %t

int next(void);

// CHECK-LABEL: drain:
// CHECK: %ymm
// CHECK: vzeroupper
// CHECK: Loop Header
// CHECK-NOT: vzeroupper
// CHECK: callq next
__attribute__((noinline)) double drain(const unsigned char *text, int length, double total) {
    unsigned hash = 0;
    for (int i = 0; i < length; i++) hash = hash * 31 + text[i];
    do total += hash % 7;
    while (next());
    return total;
}

// The comparison becomes no call, so it does not clear the registers.
// CHECK-LABEL: drain_if_named:
// CHECK: %ymm
// CHECK: vzeroupper
// CHECK: Loop Header
// CHECK-NOT: vzeroupper
// CHECK: callq next
__attribute__((noinline)) double drain_if_named(const unsigned char *text, int length, const char *name, double total) {
    unsigned hash = 0;
    for (int i = 0; i < length; i++) hash = hash * 31 + text[i];
    if (__builtin_memcmp(name, "draining it", 11) != 0) __builtin_trap();
    do total += hash % 7;
    while (next());
    return total;
}

#ifdef MAIN
static int callCount;
__attribute__((noinline)) int next(void) { return ++callCount < 5; }

int main(void) {
    unsigned char text[200];
    volatile unsigned hash = 0;
    for (int i = 0; i < 200; i++) hash = hash * 31 + (text[i] = i * 7);
    return drain(text, 200, 0.5) != 0.5 + 5 * (hash % 7) || drain_if_named(text, 200, "draining it", 0.5) != 0.5 + hash % 7;
}
#endif
