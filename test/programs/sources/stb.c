/* Draws an image, writes it in four formats, and reads each back. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>

enum { WIDTH = 97, HEIGHT = 61 };
static unsigned char pixels[WIDTH * HEIGHT * 3], file[1 << 17];
static int length;

static void append(void *context, void *data, int size) {
  memcpy(file + length, data, size);
  length += size;
}

static void read_back(const char *format) {
  for (int channels = 1; channels <= 4; channels++) {
    int width, height, stored;
    unsigned char *image = stbi_load_from_memory(file, length, &width, &height, &stored, channels);
    unsigned hash = 0;
    for (int i = 0; i < width * height * channels; i++) hash = hash * 31 + image[i];
    char line[80];
    stbsp_snprintf(line, sizeof line, "%s %dx%d %08x %.3f", format, width, height, hash, length / 1024.0);
    puts(line);
    stbi_image_free(image);
  }
  length = 0;
}

int main(void) {
  for (int i = 0; i < WIDTH * HEIGHT * 3; i++) pixels[i] = i * i / 257 + i % 3 * 40;
  stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, 3, pixels, 0);
  read_back("png");
  stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, 3, pixels, 80);
  read_back("jpg");
  stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, 3, pixels);
  read_back("bmp");
  stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, 3, pixels);
  read_back("tga");
}
