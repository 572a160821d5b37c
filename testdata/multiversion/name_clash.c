// A function has no versions if one of their names is taken.
// RUN: for suffix in default resolve avx2 unrelated; do llopt cc -O2 -DNAME=\"scale.$suffix\" -c %s -o $suffix.o || exit 1; done
// RUN: nm resolve.o | not grep avx2 && nm unrelated.o | grep scale.avx2
int other __asm__(NAME) = 1;

void scale(unsigned *a, int n) {
    for (int i = 0; i < n; i++) a[i] *= 3 + i;
}
