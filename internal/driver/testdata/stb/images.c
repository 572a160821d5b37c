/* Draws an image, then resizes, encodes and decodes it with stb, and prints
 * the xxHash of each result. The argument is the number of rounds. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define XXH_INLINE_ALL
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <xxhash.h>

enum { WIDTH = 509, HEIGHT = 383, CHANNELS = 3, SIZE = WIDTH * HEIGHT * CHANNELS };

static unsigned char image[SIZE], resized[SIZE], file[2 * SIZE];
static int file_size;

static void show(const char *name, const void *data, size_t size) {
  printf("%s %zu %08x %016llx %016llx\n", name, size, XXH32(data, size, 0),
         (unsigned long long)XXH64(data, size, 0), (unsigned long long)XXH3_64bits(data, size));
}

static void append(void *context, void *data, int size) {
  (void)context;
  memcpy(file + file_size, data, size);
  file_size += size;
}

static void decode(const char *format) {
  show(format, file, file_size);
  for (int channels = 1; channels <= 4; channels++) {
    int width, height, stored;
    unsigned char *pixels = stbi_load_from_memory(file, file_size, &width, &height, &stored, channels);
    if (!pixels)
      exit(1);
    show("  decoded", pixels, (size_t)width * height * channels);
    stbi_image_free(pixels);
  }
  file_size = 0;
}

int main(int argc, char **argv) {
  unsigned noise = 1;
  for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
    for (int i = 0; i < SIZE; i++) {
      int x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH;
      noise = noise * 1664525 + 1013904223;
      image[i] = (x * x + y * y) / (256 << i % CHANNELS) + (noise >> 30);
    }
    stbir_resize_uint8(image, WIDTH, HEIGHT, 0, resized, 301, 227, 0, CHANNELS);
    show("resized", resized, 301 * 227 * CHANNELS);
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image, 0);
    decode("png");
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image, 85);
    decode("jpeg");
    stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image);
    decode("bmp");
  }
}
