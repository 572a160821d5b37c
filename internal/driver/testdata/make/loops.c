#include "loops.h"
#include <llopt.h>

LLOPT_REORDER float sum(const float *a, int n) {
  float s = 0;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}

float dot(const float *a, const float *b, int n) {
  float s = 0;
  LLOPT_REORDER_LOOP
  for (int i = 0; i < n; i++)
    s += a[i] * b[i];
  return s;
}

int find(const int *a, int n, int key) {
  if (unlikely(!a))
    return -2;
  for (int i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}
