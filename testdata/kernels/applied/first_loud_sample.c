// Audio: where the silence ends.
// setup: for (size_t i = 0; i < n; i++) sa[i] = i == at ? -9000 : sa[i] % 100;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: first_loud_sample(sa, n, 500)
#include <stdlib.h>
int first_loud_sample(const int16_t *pcm, int count, int threshold) {
    int i = 0;
    while (i < count && abs(pcm[i]) < threshold) i++;
    return i;
}
