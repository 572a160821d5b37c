// setup: if (n) text[n - 1] = 0;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: n ? upper_in_place((char *)text) : 0
int upper_in_place(char *s) {
    for (; *s; s++)
        if (*s >= 'a' && *s <= 'z') *s -= 32;
    return 0;
}
