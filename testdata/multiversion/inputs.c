// Every LLVM version accepts the versions, with their debug information, and so does every object format.
// RUN: for v in 14 16 19 22; do clang-$v -O2 -g -fno-vectorize -S -emit-llvm %s -o in.ll && llopt -multiversion=x86-64-v3,x86-64-v4 in.ll -o out.ll && \
// RUN:   "llc-$v" -relocation-model=pic -filetype=obj out.ll -o out.o 2>&1 | count 0 && llvm-dwarfdump --verify --quiet out.o && nm out.o | grep scale.avx2 && nm out.o | grep keep.avx512 && \
// RUN:   clang out.o -o x && ./x || exit 1; done
// RUN: LLOPT_CLANG=%clang23 llopt cc -O2 -g -falign-functions=32 -mllopt -multiversion=x86-64-v3,x86-64-v4 -c %s -o out.o 2>&1 | count 0 && llvm-dwarfdump --verify --quiet out.o && \
// RUN:   nm out.o | grep scale.avx2 && clang out.o -o x && ./x
// RUN: for v in 14 16; do LLOPT_CLANG=clang-$v llopt cc -O2 -c %s -o out.o && nm out.o | grep scale.avx2 || exit 1; done
// RUN: for v in 19 22; do LLOPT_CLANG=clang-$v llopt cc -O2 -march=x86-64-v3 -mllopt -multiversion=x86-64-v4 -S %s -o - | grep -c 'vpcompressd' || exit 1; done
// RUN: for triple in x86_64-apple-macos11 x86_64-pc-windows-msvc x86_64-w64-mingw32 x86_64-linux-musl x86_64-unknown-freebsd; do \
// RUN:   llopt cc --target=$triple -O2 -g -c %s -o out.o && llvm-nm out.o | grep scale.avx2 || exit 1; done
// A second run makes no versions of versions.
// RUN: llopt out.ll -o twice.ll && diff <(grep -o '^define[^(]*' out.ll) <(grep -o '^define[^(]*' twice.ll) && clang twice.ll -o x && ./x
// The sanitizers report nothing.
// RUN: for name in address undefined memory thread; do llopt cc -O2 -fsanitize=$name -fno-sanitize-recover=all %s -o x && setarch -R ./x || exit 1; done
#define KERNEL __attribute__((noinline))

static inline unsigned get_factor(int i) {
    typedef unsigned Factor;
    static const Factor base = 3;
    Factor factor = base + i;
    return factor;
}

KERNEL int scale(unsigned *a, int n) {
    static int call_count;
    struct Local { int values[2]; } local = {{n, call_count++}};
    enum { first };
    for (int i = first; i < n; i++) a[i] *= get_factor(i);
done:
    return local.values[n & 1];
}

KERNEL int keep(unsigned *restrict out, const unsigned *in, int n) {
    int count = 0;
    for (int i = 0; i < n; i++)
        if (in[i] > 9) out[count++] = in[i];
    return count;
}

int main(int count, char **arguments) {
    unsigned a[40] = {[39] = 1}, kept[40];
    return scale(a, 39 + count) != 40 || keep(kept, a, 39 + count) != 1 || kept[0] != 42;
}
