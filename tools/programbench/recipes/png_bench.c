// Usage: png_bench encode IN.ppm OUT.png
//        png_bench decode IN.png REPEAT_COUNT, which writes the RGBA pixels to standard output
#include <png.h>
#include <stdlib.h>
#include <string.h>

static void require(int condition, const char *path) {
    if (!condition) {
        fprintf(stderr, "png_bench: cannot read or write %s\n", path);
        exit(1);
    }
}

static void encode_image(const char *input_path, const char *output_path) {
    FILE *input = fopen(input_path, "rb");
    int width = 0, height = 0;
    require(input && fscanf(input, "P6 %d %d 255", &width, &height) == 2 && fgetc(input) != EOF, input_path);
    unsigned char *pixels = malloc(width * height * 3);
    require(pixels && fread(pixels, width * height * 3, 1, input) == 1, input_path);

    FILE *output = fopen(output_path, "wb");
    require(output != NULL, output_path);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, output);
    png_set_compression_level(png, 1); // the system's zlib is the same in every build
    png_set_IHDR(png, info, width, height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int y = 0; y < height; y++) png_write_row(png, pixels + y * width * 3);
    png_write_end(png, info);
    require(fclose(output) == 0, output_path);
}

static void decode_image(const char *path, int repeat_count) {
    void *pixels = NULL;
    while (repeat_count-- > 0) {
        png_image image = {.version = PNG_IMAGE_VERSION};
        require(png_image_begin_read_from_file(&image, path), path);
        image.format = PNG_FORMAT_RGBA;
        if (!pixels) pixels = malloc(PNG_IMAGE_SIZE(image));
        require(pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL), path);
        if (repeat_count == 0) fwrite(pixels, 1, PNG_IMAGE_SIZE(image), stdout);
    }
}

int main(int argc, char **argv) {
    if (argc == 4 && !strcmp(argv[1], "encode")) {
        encode_image(argv[2], argv[3]);
    } else if (argc == 4 && !strcmp(argv[1], "decode")) {
        decode_image(argv[2], atoi(argv[3]));
    } else {
        fprintf(stderr, "usage: png_bench encode IN.ppm OUT.png | png_bench decode IN.png REPEAT_COUNT\n");
        return 2;
    }
}
