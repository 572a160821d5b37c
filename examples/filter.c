// An image pipeline for llopt profile; see docs/profile.md.
#include <stdint.h>
#include <stdio.h>

enum { WIDTH = 1920, HEIGHT = 1080, PIXEL_COUNT = WIDTH * HEIGHT };
static uint8_t rgb[3 * PIXEL_COUNT], gray[PIXEL_COUNT];
static uint32_t counts[256];

__attribute__((noinline)) void convert_to_gray(uint8_t *out, const uint8_t *in, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (77 * in[3 * i] + 150 * in[3 * i + 1] + 29 * in[3 * i + 2]) >> 8;
}

__attribute__((noinline)) float sum_luminance(const uint8_t *in, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) {
    float x = in[i] / 255.0f;
    sum += x * x; // approximately linear light
  }
  return sum;
}

__attribute__((noinline)) void count_levels(uint32_t *histogram, const uint8_t *in, int n) {
  for (int i = 0; i < n; i++)
    histogram[in[i]]++;
}

__attribute__((noinline)) uint32_t hash_pixels(const uint8_t *in, int n) {
  uint32_t hash = 0;
  for (int i = 0; i < n; i++)
    hash = 31 * hash + in[i];
  return hash;
}

int main(void) {
  for (uint32_t i = 0; i < sizeof rgb; i++) rgb[i] = i * 2654435761u >> 24;
  float luminance = 0;
  uint32_t hash = 0;
  for (int frame = 0; frame < 300; frame++) {
    rgb[frame] = frame;
    convert_to_gray(gray, rgb, PIXEL_COUNT);
    luminance += sum_luminance(gray, PIXEL_COUNT);
    count_levels(counts, gray, PIXEL_COUNT);
    hash += hash_pixels(gray, PIXEL_COUNT);
  }
  printf("%08x %g %u\n", hash, luminance, counts[128]);
}
