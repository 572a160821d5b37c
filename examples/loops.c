// Three plain loops. loops.ll is what clang 22 makes of them:
//
//   clang -O2 -march=x86-64-v3 -gline-tables-only -fdebug-compilation-dir=. -S -emit-llvm examples/loops.c -o examples/loops.ll

__attribute__((annotate("vectorization"))) // lets llopt reorder the additions
float dot(const float *a, const float *b, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i] * b[i];
    return sum;
}

int argmin(const float *a, int n) {
    int best = 0;
    for (int i = 1; i < n; i++)
        if (a[i] < a[best]) best = i;
    return best;
}

int find(const char *s, int n, char c) {
    for (int i = 0; i < n; i++)
        if (s[i] == c) return i;
    return -1;
}
