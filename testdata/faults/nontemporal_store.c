// Stores stay nontemporal.
// RUN: llopt cc -mllopt -remarks -O2 -march=x86-64-v3 -S %s -o x.s 2>&1 | grep 'nontemporal access' && grep movnt x.s
void store_prefix_sums(int *restrict out, const int *a, int n) { int s = 0; for (int i = 0; i < n; i++) { s += a[i]; __builtin_nontemporal_store(s, out + i); } }
