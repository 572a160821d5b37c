// Each remedy that a remark names gets the loop vectorized: -DREMEDY and the last line's flag apply them.
// RUN: llopt cc -O2 -march=x86-64-v3 -mllopt -multiversion=off -mllopt -remarks -c %s -o %t.o 2>&1 | grep '\[vectorize' | FileCheck %s
// RUN: llopt cc -O2 -march=x86-64-v3 -mllopt -multiversion=off -mllopt -remarks -mllopt -require-vectorized=^remedy_ -DREMEDY -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WIDTH
// RUN: llopt cc -O2 --target=aarch64-linux-gnu -mllopt -remarks -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NEON
// RUN: llopt cc -O2 --target=aarch64-linux-gnu -mllopt -speculative-loads=page -mllopt -require-vectorized=^compare -c %s -o %t.o

#ifdef REMEDY
#define RESTRICT restrict
#define WIDTH _Pragma("clang loop vectorize_width(16)")
#define REORDER __attribute__((annotate("vectorization")))
#define INLINING always_inline
#else
#define RESTRICT
#define WIDTH
#define REORDER
#define INLINING noinline
#endif

// CHECK: `out` may overlap `in`, {{.*}}; add restrict to the pointer parameters {{.*}} remedy_parameters]
void remedy_parameters(float *RESTRICT out, const float *RESTRICT in, const int *RESTRICT index, int n) {
    for (int i = 0; i < n; i++) out[i] = (in[index[i]] / 3 + 1) / (i + 1);
}

struct arrays {
    long n;
    float *out, *in;
    int *index;
};

// CHECK: the array at [[@LINE+6]]:{{[0-9]+}} may overlap the array at {{.*}}; move the loop to a function {{.*}} remedy_fields]
void remedy_fields(const struct arrays *a) {
#ifdef REMEDY
    remedy_parameters(a->out, a->in, a->index, a->n);
#else
    for (int i = 0; i < a->n; i++)
        a->out[i] = (a->in[a->index[i]] / 3 + 1) / (i + 1);
#endif
}

// Here restrict would only uncover the next obstacle, so the remark names that one.
// CHECK-NOT: restrict
// CHECK: loop not vectorized: each iteration needs the result of the one before{{[^;]*}} chase]
void chase(unsigned *out, const unsigned *next, unsigned node, int n) {
    for (int i = 0; i < n; i++) out[i] = node = next[node];
}

// CHECK: -vector-width or a pragma with a width overrides this {{.*}} repeat_search]
// WIDTH: vectorized loop (early exit): VF 16{{.*}} repeat_search]
long repeat_search(const char *const *strings, int n) {
    long total = 0;
    for (int k = 0; k < n; k++) {
        long j = 0;
        WIDTH while (strings[k][j] != ',') j++;
        total += j;
    }
    return total;
}

__attribute__((INLINING)) static inline void clip(int *x) {
    if (*x > 99) *x = 99 - *x;
}

// CHECK: it calls `clip`, which may have effects; make the compiler inline it {{.*}} remedy_inlining]
void remedy_inlining(int *a, int n) {
    for (int i = 0; i < n; i++) clip(&a[i]);
}

void print(int);

// CHECK: it calls `print`, which may have effects [vectorize, in print_all]
void print_all(const int *a, int n) {
    for (int i = 0; i < n; i++) print(a[i]);
}

// CHECK: to allow reassociation, annotate {{.*}} remedy_order]
REORDER float remedy_order(const float *a, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += a[i];
    return sum;
}

// NEON: -speculative-loads=page allows them {{.*}} compare]
int compare(const char *a, const char *b, int n) {
    int i = 0;
    while (i < n && a[i] == b[i]) i++;
    return i;
}
