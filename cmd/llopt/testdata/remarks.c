// Inputs of remark_names_test.go. Each function has the name of the remark that it gets.

int external(int);
int setjmp(void *) __attribute__((returns_twice));

#define FOR(i, n) for (long i = 0; i < (n); i++)
#define TIMES_8(x) x x x x x x x x

void Vectorized(int *a, long n) { FOR(i, n) a[i] += 1; }

void Restructured(int *a, long n) { FOR(j, n) FOR(i, n) a[i * n + j] += 1; }

// Remarks that -require-vectorized accepts.

unsigned Interleaved(const unsigned char *a, long n) {
    unsigned crc = 0;
    FOR(i, n) {
        crc ^= a[i];
        TIMES_8(crc = crc >> 1 ^ (crc & 1) * 0xedb88320;)
    }
    return crc;
}

typedef char bytes __attribute__((vector_size(32)));
void AlreadyVector(bytes *a, long n) { FOR(i, n) a[i] += 1; }

void InnerLoop(int *a, long n) {
    FOR(j, n) {
        int step = external(j);
        FOR(i, n) a[i] += step;
    }
}

void Unguarded(int *a, long n) { FOR(i, n) a[i] += 1; }

void ExactFunction(float *a, long n) { FOR(i, n) a[i] = __builtin_expf(a[i]); }

float KeepsOrder(const float *a, long n) {
    float sum = 0;
    FOR(i, n) sum += a[i];
    return sum;
}

// The function or the flags rule the loop out.

void Target(int *a, long n) { FOR(i, n) a[i] += 1; }

void Sanitizer(int *a, long n) { FOR(i, n) a[i] += 1; }

void Setjmp(void *buffer, int *a, long n) {
    if (setjmp(buffer) == 0) FOR(i, n) a[i] += 1;
}

void Disabled(int *a, long n) {
#pragma clang loop vectorize(disable)
    FOR(i, n) a[i] += 1;
}

__attribute__((minsize)) void OptimizeForSize(int *a, long n) { FOR(i, n) a[i] += 1; }

__attribute__((optnone)) void OptNone(int *a, long n) { FOR(i, n) a[i] += 1; }

void BisectLimit(int *a, long n) { FOR(i, n) a[i] += 1; }

// If-conversion fails.

void Call(int *a, long n) { FOR(i, n) a[i] = external(a[i]); }

void Volatile(volatile int *a, long n) { FOR(i, n) a[i] = 1; }

void UnsupportedType(long double *a, long n) { FOR(i, n) a[i] *= 3; }

void UnsupportedInstruction(int *a, long n) { FOR(i, n) __atomic_fetch_add(a + i, 1, __ATOMIC_RELAXED); }

void ControlFlow(unsigned *a, long n) {
    FOR(i, n) {
        unsigned x = a[i];
        if (x & 1) goto odd;
    even:
        if ((x /= 3) < 9) goto done;
    odd:
        if ((x /= 5) > 7) goto even;
    done:
        a[i] = x;
    }
}

void TooLarge(unsigned *a, long n) {
    FOR(i, n) {
        unsigned x = a[i];
        TIMES_8(TIMES_8(TIMES_8(x = (x * x >> 3) + 1;)))
        a[i] = x;
    }
}

void TooDeep(const int *a, int *restrict out, long n) {
    FOR(i, n) {
        int sum = 0;
        FOR(j, out[i]) FOR(k, a[j]) FOR(l, a[k]) sum = sum * sum + a[l];
        out[i] = sum;
    }
}

void InnerStore(unsigned *a, long n) {
    FOR(i, n) {
        unsigned x = i;
        FOR(j, i) a[i * n + j * j] = x = x * x + 1;
    }
}

void IndexSplit(float *out, const float *ring, long n, long size) { FOR(i, n) out[i] = ring[i % size] + 1; }

static void halve(int *x) { *x /= 2; }
void Inlined(int *a, long n) { FOR(i, n) halve(a + i); }

void InnerExit(unsigned *a, long n) {
    FOR(i, n) {
        unsigned x = a[i];
        FOR(j, n) if ((x = x * x + 1) == 5) return;
        a[i] = x;
    }
}

void NoExit(int *a) {
    for (;;) *a++ = 1;
}

// Legality fails.

void MayOverlap(float *out, const float *in, const int *index, long n) { FOR(i, n) out[i] = 1 / (1 + 1 / (2 + 1 / in[index[i]])); }

void Dependence(int *restrict counts, const unsigned char *a, long n) { FOR(i, n) counts[a[i]] = 3 * counts[a[i]] + 1; }

long Merge(const int *a, const int *b, long n) {
    long i = 0, j = 0, count = 0;
    while (i < n && j < n)
        if (a[i] < b[j]) i++;
        else if (a[i] > b[j]) j++;
        else i++, j++, count++;
    return count;
}

unsigned Recurrence(const unsigned char *a, long n) {
    unsigned hash = 1;
    FOR(i, n) hash = (hash ^ a[i]) * 16777619;
    return hash;
}

struct node { struct node *next; int key; };
struct node *EarlyExit(struct node *p, int key) {
    while (p->key != key) p = p->next;
    return p;
}

void NeedsMask(int *restrict out, const int *a, long n) { FOR(i, n) if (a[i] > 0) out[i] = 1; }

// The lanes leave the inner loop at different times, and it loads an interleave group.
void NoVectorForm(int *restrict out, const int *a, const int *lengths, long n) {
    FOR(i, n) {
        int sum = 0;
        FOR(j, lengths[i]) sum = sum * sum + a[j * n + 2 * i] + a[j * n + 2 * i + 1];
        out[i] = sum;
    }
}

// The cost model rejects the loop.

void Unprofitable(long *restrict out, const long *a, const long *b, long n) { FOR(i, n) out[i] = a[i] / b[i]; }

void Short(int *a, long n) { FOR(i, n & 2) a[i] += 1; }

void ShortSearch(long *restrict out, const char *const *strings, long n) {
    FOR(i, n) {
        long length = 0;
        while (strings[i][length] != ',') length++;
        out[i] = length;
    }
}

void Multiversioned(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
}
