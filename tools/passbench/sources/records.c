/* A hot loop with rare paths: it checks and sums records, of which one in 4,096 needs repair.
 * Prints a checksum, and the nanoseconds that one record takes.
 *
 * HINT is the name of the hint function; with BUILTIN defined, clang's own is used. */
#include <stdio.h>
#include <time.h>

#ifdef BUILTIN
#define unlikely(x) __builtin_expect(!!(x), 0)
#else
static inline int HINT(int actual, int expected) { return actual == expected; }
#define unlikely(x) (!HINT(!!(x), 0))
#endif

enum { RECORDS = 4096, FIELDS = 6, REPEATS = 4000 };
static unsigned records[RECORDS][FIELDS], limits[FIELDS] = {900, 910, 920, 930, 940, 950};
static unsigned repairs[FIELDS], worst[FIELDS];

__attribute__((noinline)) static void note(int field, unsigned value) {
  if (value > worst[field]) worst[field] = value;
}

#define FIELD(k)                                    \
  do {                                              \
    unsigned value = records[i][k];                 \
    if (unlikely(value > limit[k])) {               \
      note(k, value);                               \
      value = value % limit[k] + repairs[k]++ % 7;  \
      note(k, value ^ sum);                         \
    }                                               \
    sum += value << k;                              \
  } while (0)

__attribute__((noinline)) unsigned check(const unsigned *limit, unsigned sum) {
  for (int i = 0; i < RECORDS; i++) {
    FIELD(0); FIELD(1); FIELD(2); FIELD(3); FIELD(4); FIELD(5);
  }
  return sum;
}

int main(void) {
  for (int i = 0; i < RECORDS * FIELDS; i++) records[i / FIELDS][i % FIELDS] = i * 37 % 900;
  records[1234][3] = 5000;

  struct timespec start, end;
  unsigned sum = 0;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
  for (int i = 0; i < REPEATS; i++) sum = check(limits, sum);
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
  double ns = (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
  printf("%u %f\n", sum + worst[3], ns / RECORDS / REPEATS);
}
