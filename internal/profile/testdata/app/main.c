// Each kernel runs for the same CPU time, so that each gets hundreds of samples on any machine.
#include <stdio.h>
#include <time.h>

#include "hash.h"

enum { LENGTH = 1 << 16 };
unsigned char bytes[LENGTH];
unsigned words[LENGTH];
size_t sizes[LENGTH];
volatile size_t sink;

void smooth_unsigned(unsigned *, size_t), smooth_size_t(size_t *, size_t);
size_t count_equal(const unsigned char *, size_t, unsigned char);

__attribute__((noinline)) unsigned hash_rows(size_t row_count, size_t width) {
  unsigned sum = 0;
  for (size_t row = 0; row < row_count; row++) {
    sum += hash_bytes(bytes + row * width, width);
    sink = sum;
  }
  return sum;
}

#define REPEAT(statement) for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) statement

int main(int argc, char **argv) {
  for (size_t i = 0; i < LENGTH; i++) bytes[i] = sink++; // so that LTO knows no element
  REPEAT(sink = hash_rows(16, LENGTH / 16 / argc));
  REPEAT(for (int i = 0; i < 50; i++) sink = count_equal(bytes, LENGTH, sink));
  REPEAT(smooth_unsigned(words, LENGTH));
  REPEAT(smooth_size_t(sizes, LENGTH));
  puts("done");
}
