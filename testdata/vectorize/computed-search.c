// A search that loads nothing has no scalar prologue, so a small gain does not cover the risk that it ends at once.
// RUN: llopt cc -O2 -march=x86-64-v3 -mllopt -remarks -mllopt -multiversion=off -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: remark: loop {{.*}} vectors would be no faster if it ends early

long find_step(unsigned x, unsigned y, unsigned n) {
  for (unsigned i = 0; i < n; i++)
    if ((((x + i) >> 5 ^ (y - i) << 3) + ((x ^ i) >> 7 ^ (y | i) << 2) + ((x - i) >> 9 ^ (y + i) << 6) + ((x & i) << 4 ^ (y ^ i) >> 1)) % 4096 == 7) return i;
  return -1;
}
