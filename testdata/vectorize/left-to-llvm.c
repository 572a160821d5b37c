// A loop that llopt rejects is not reported as scalar if LLVM then vectorizes it.
// RUN: llopt cc -O2 -march=x86-64-v3 -mllopt -remarks -mllopt -predicate=off -mllopt -multiversion=off -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: llvm-objdump -d %t.o | grep vpmaskmov
// RUN: llopt cc -O2 -march=x86-64-v3 -flto=thin -mllopt -predicate=off -mllopt -require-vectorized=copy_positive -c %s -o %t.o
//
// Nor is a loop that llopt leaves to LLVM reported as vector code if LLVM then rejects it.
// RUN: llopt cc -O2 -march=x86-64-v3 -mllopt -remarks -mllopt -multiversion=off -mllvm -force-vector-width=1 -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=REJECTED

// CHECK: remark: loop left as it is: it is left to LLVM's vectorizer{{.*}} xor_squares]
// REJECTED: remark: loop not vectorized: llopt left it to LLVM's vectorizer, which rejects it{{.*}} xor_squares]
int xor_squares(const int *in, long n) {
    int result = 0;
    for (long i = 0; i < n; i++) result ^= in[i] * in[i];
    return result;
}

// CHECK: remark: loop left as it is: LLVM vectorizes it; for llopt, {{.*}} copy_positive]
void copy_positive(int *restrict out, const int *in, int n) {
    for (int i = 0; i < n; i++)
        if (in[i] > 0) out[i] = in[i];
}

// CHECK: remark: loop left as it is: llopt has replaced its inner loop {{.*}} count_bytes]
void count_bytes(unsigned *restrict counts, const unsigned char *in, long width, long height, long stride) {
    for (long y = 0; y < height; y++)
        for (long x = 0; x < width; x++) counts[in[y * stride + x]]++;
}

// CHECK: remark: loop not vectorized: {{.*}} follow]
int follow(const int *next, int n) {
    int node = 0;
    while (n--) node = next[node];
    return node;
}
