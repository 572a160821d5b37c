// A predicated load that follows another exit is not certain to run in the first lane that passes its predicate.
// RUN: llopt cc -mllopt -remarks -mllopt -vector-width=4 -O2 -c %s -o x.o 2>&1 | grep 'an exit depends on a conditional load'
long find_difference(const long *flags, const short *a, const short *b, unsigned long count, unsigned long start) {
    for (unsigned long i = 0; i < count; i++) {
        if (i < start) continue;
        if (flags[i] & 128) return -1;
        if (a[i] != b[i]) return i;
    }
    return 0;
}
