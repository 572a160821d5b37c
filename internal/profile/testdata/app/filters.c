#include <stddef.h>

// The functions of one macro share a source position.
#define DEFINE_SMOOTH(T) void smooth_##T(T *a, size_t n) { for (size_t i = 1; i < n; i++) a[i] = a[i - 1] * a[i - 1] / 7 + a[i]; }
#define DEFINE_ALL DEFINE_SMOOTH(unsigned) DEFINE_SMOOTH(size_t)
DEFINE_ALL

size_t count_equal(const unsigned char *a, size_t n, unsigned char key) {
  size_t count = 0;
  for (size_t i = 0; i < n; i++)
    count += a[i] == key;
  return count;
}
