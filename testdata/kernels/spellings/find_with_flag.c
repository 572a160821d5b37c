// setup: if (at < n) ia[at] = 5000;
// decision: sse2 avx2 avx512 neon sve EarlyExit
// run: find_with_flag(ia, n, 5000)
int find_with_flag(const int *a, int n, int key) {
    int found = 0, i = 0;
    while (!found && i < n) {
        if (a[i] == key)
            found = 1;
        else
            i++;
    }
    return found ? i : -1;
}
