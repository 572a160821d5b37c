// Images: the box around some points.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: bounding_box(fo, (const void *)fa, n / 2)
#include <math.h>
struct point { float x, y; };

void bounding_box(float *box, const void *data, size_t count) {
    const struct point *p = data;
    float left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (p[i].x < left) left = p[i].x;
        if (p[i].x > right) right = p[i].x;
        if (p[i].y < top) top = p[i].y;
        if (p[i].y > bottom) bottom = p[i].y;
    }
    box[0] = left, box[1] = top, box[2] = right, box[3] = bottom;
}
