// decision: sse2 avx2 neon sve Recurrence; avx512 Vectorized
// run: escape_with_break(bo, da, db, n / 8)
void escape_with_break(uint8_t *out, const double *re, const double *im, int n) {
    for (int i = 0; i < n; i++) {
        double x = re[i], y = im[i];
        int step;
        for (step = 0; step < 50; step++) {
            double xx = x * x, yy = y * y;
            if (xx + yy > 4) break;
            y = 2 * x * y + im[i];
            x = xx - yy + re[i];
        }
        out[i] = step;
    }
}
