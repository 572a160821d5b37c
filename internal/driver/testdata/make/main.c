#include "loops.h"
#include <stdio.h>

enum { N = 300 };

int main(void) {
  /* Small whole numbers add up to the same float in any order. */
  static float a[N];
  static int keys[N];
  for (int i = 0; i < N; i++) {
    a[i] = i % 7;
    keys[i] = i * i;
  }
  for (int n = 0; n <= N; n++)
    printf("%g %g %d\n", sum(a, n), dot(a, a, n), find(keys, n, 77 * 77));
}
