// Usage: yuv_bench IN.ppm OPERATION REPEAT_COUNT
// Runs one libyuv operation, or "all", on a 1280x720 frame and writes the result to standard output.
#include "libyuv.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
using namespace libyuv;

enum { W = 1280, H = 720, N = W * H, INPUT_WIDTH = 2560 };
static uint8_t rgb[INPUT_WIDTH * 800 * 3], argb[N * 4], argb2[N * 4], yuv[N * 2], yuv2[N * 2], out[N * 16];

// The pointer and the stride of each plane of an I420 frame.
#define PLANES(p, w, h) p, w, p + (w) * (h), (w) / 2, p + (w) * (h) * 5 / 4, (w) / 2

static bool read_image(const char *path) {
    FILE *file = fopen(path, "rb");
    int width, height;
    return file && fscanf(file, "P6 %d %d 255", &width, &height) == 2 && width == INPUT_WIDTH && fgetc(file) != EOF &&
           fread(rgb, sizeof rgb, 1, file) == 1;
}

int main(int argc, char **argv) {
    if (argc != 4 || !read_image(argv[1])) {
        fprintf(stderr, "usage: yuv_bench IN.ppm OPERATION REPEAT_COUNT, with an image of 2560 columns and at least 800 rows\n");
        return 2;
    }
    RAWToARGB(rgb, INPUT_WIDTH * 3, argb, W * 4, W, H);
    RAWToARGB(rgb + 300, INPUT_WIDTH * 3, argb2, W * 4, W, H);
    for (int i = 0; i < N; i++) argb2[4 * i + 3] = argb2[4 * i + 1]; // an alpha that varies
    ARGBToI420(argb, W * 4, PLANES(yuv, W, H), W, H);
    ARGBToI420(argb2, W * 4, PLANES(yuv2, W, H), W, H);

    double metric = 0;
    bool is_known = false;
#define RUN(name, call)                                      \
    if (!strcmp(argv[2], name) || !strcmp(argv[2], "all")) { \
        for (int i = atoi(argv[3]); i > 0; i--) call;        \
        fwrite(out, 4, N, stdout);                           \
        is_known = true;                                     \
    }
    RUN("to_argb", I420ToARGB(PLANES(yuv, W, H), out, W * 4, W, H))
    RUN("nv12_to_argb", NV12ToARGB(yuv, W, yuv + N, W, out, W * 4, W, H))
    RUN("to_i420", ARGBToI420(argb, W * 4, PLANES(out, W, H), W, H))
    RUN("rgb24_to_i420", RAWToI420(rgb, INPUT_WIDTH * 3, PLANES(out, W, H), W, H))
    RUN("yuy2_to_i420", YUY2ToI420(argb, W * 2, PLANES(out, W, H), W, H))
    RUN("scale_half", I420Scale(PLANES(yuv, W, H), W, H, PLANES(out, 640, 360), 640, 360, kFilterBox))
    RUN("scale_bilinear", I420Scale(PLANES(yuv, W, H), W, H, PLANES(out, 854, 480), 854, 480, kFilterBilinear))
    RUN("rotate", I420Rotate(PLANES(yuv, W, H), PLANES(out, H, W), W, H, kRotate90))
    RUN("mirror", I420Mirror(PLANES(yuv, W, H), PLANES(out, W, H), W, H))
    RUN("blend", ARGBBlend(argb2, W * 4, argb, W * 4, out, W * 4, W, H))
    RUN("attenuate", ARGBAttenuate(argb2, W * 4, out, W * 4, W, H))
    RUN("psnr", metric += I420Psnr(PLANES(yuv, W, H), PLANES(yuv2, W, H), W, H))
    if (!is_known) {
        fprintf(stderr, "yuv_bench: unknown operation %s\n", argv[2]);
        return 2;
    }
    printf("%f\n", metric);
}
