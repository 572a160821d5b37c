// A version must not skip the symbol of a callee that the dynamic linker may replace.
// RUN: llopt cc -O2 -fPIC -shared -DLIBRARY %s -o library.so && nm library.so | grep -c 'calle[er].avx2' | grep 2
// RUN: clang -O2 %s ./library.so -o x && qemu-x86_64 -cpu Haswell ./x
#ifdef LIBRARY
__attribute__((noinline)) void callee(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
}

void caller(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 5 + i;
    callee(a, n);
}
#else
void caller(unsigned *a, int n);
void callee(unsigned *a, int n) { a[0] = n; }

int main(void) {
    unsigned a[40] = {0};
    caller(a, 40);
    return a[0] != 40;
}
#endif
