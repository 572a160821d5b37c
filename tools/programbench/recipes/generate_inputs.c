// Usage: generate_inputs PHOTO.ppm
// Writes images made from the photo, a video that pans across them, and synthetic audio, into the current directory.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 2560, HEIGHT = 1600, CLIP_SECONDS = 20 };
static uint8_t image[WIDTH * HEIGHT * 3];

static void require(int condition, const char *path) {
    if (!condition) {
        fprintf(stderr, "generate_inputs: cannot read or write %s\n", path);
        exit(1);
    }
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    require(file != NULL, path);
    return file;
}

static void close_file(FILE *file, const char *path) { require(!ferror(file) && fclose(file) == 0, path); }

// Returns a number in [-1, 1). The sequence is the same in every run.
static double get_noise(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (state >> 33) / 1073741824.0 - 1;
}

static int mirror_index(int index, int count) {
    index %= 2 * count;
    return index < count ? index : 2 * count - 1 - index;
}

// Fills image with a mirrored tiling of the photo at twice its size. The noise keeps the tiles from being equal.
static void tile_photo(const char *path) {
    FILE *file = open_file(path, "rb");
    int width = 0, height = 0;
    require(fscanf(file, "P6 %d %d 255", &width, &height) == 2 && fgetc(file) != EOF, path);
    uint8_t *photo = malloc(width * height * 3), *out = image;
    require(photo && fread(photo, width * height * 3, 1, file) == 1, path);
    close_file(file, path);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double noise = 3 * get_noise();
            for (int channel = 0; channel < 3; channel++) {
                int sum = 0;
                for (int k = 0; k < 4; k++)
                    sum += photo[(mirror_index((y + k / 2) / 2, height) * width + mirror_index((x + k % 2) / 2, width)) * 3 + channel];
                int value = sum / 4.0 + noise + get_noise() + 0.5;
                *out++ = value < 0 ? 0 : value > 255 ? 255 : value;
            }
        }
    free(photo);
}

static void write_image(const char *path, int repeat_count) {
    FILE *file = open_file(path, "wb");
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT * repeat_count);
    while (repeat_count--) fwrite(image, 1, sizeof image, file);
    close_file(file, path);
}

// Writes frame_count 640x368 4:2:0 frames. The upper and the lower half move at different speeds.
static void write_video(const char *path, int frame_count) {
    static const int bt601_weights[3][3] = {{66, 129, 25}, {-38, -74, 112}, {112, -94, -18}};
    FILE *file = open_file(path, "wb");
    fprintf(file, "YUV4MPEG2 W640 H368 F30:1 Ip A1:1 C420jpeg\n");
    for (int frame = 0; frame < frame_count; frame++) {
        fprintf(file, "FRAME\n");
        for (int plane = 0; plane < 3; plane++) {
            const int *weights = bt601_weights[plane], step = plane ? 2 : 1;
            for (int y = 0; y < 368; y += step)
                for (int x = 0; x < 640; x += step) {
                    const uint8_t *rgb = image + ((2 * y + frame) * WIDTH + 2 * x + frame * (y < 184 ? 3 : 7)) * 3;
                    fputc((weights[0] * rgb[0] + weights[1] * rgb[1] + weights[2] * rgb[2]) / 256 + (plane ? 128 : 16), file);
                }
        }
    }
    close_file(file, path);
}

// Writes repeat_count copies of a 16-bit stereo clip: three voices of decaying notes, over low-pass noise.
static void write_audio(const char *path, int sample_rate, int repeat_count, int has_wav_header) {
    FILE *file = open_file(path, "wb");
    int frame_count = sample_rate * CLIP_SECONDS;
    int16_t *samples = malloc(frame_count * 4);
    require(samples != NULL, path);
    if (has_wav_header) {
        uint32_t byte_count = frame_count * 4 * repeat_count;
        uint32_t header[] = {0x46464952 /* RIFF */, byte_count + 36, 0x45564157 /* WAVE */,
                             0x20746d66 /* fmt */,  16, 0x20001, sample_rate, sample_rate * 4, 0x100004,
                             0x61746164 /* data */, byte_count};
        fwrite(header, sizeof header, 1, file);
    }
    double pitch[3] = {0}, low_pass[2] = {0};
    for (int i = 0; i < frame_count; i++) {
        double sum[2] = {0};
        for (int voice = 0; voice < 3; voice++) {
            int note_length = sample_rate / (2 + voice), offset = i % note_length;
            double gain = exp(-4.0 * offset / note_length);
            if (offset == 0) pitch[voice] = 220 * pow(2, (int)(get_noise() * 14) / 12.0 + voice * 0.5);
            for (int harmonic = 1; harmonic < 7; harmonic++) {
                double value = gain * sin(6.2831853 * pitch[voice] * harmonic * offset / sample_rate) / harmonic;
                sum[0] += value * (1 - voice * 0.3);
                sum[1] += value * (0.4 + voice * 0.3);
            }
        }
        for (int channel = 0; channel < 2; channel++) {
            low_pass[channel] = 0.8 * low_pass[channel] + 60 * get_noise();
            samples[2 * i + channel] = sum[channel] * 5000 + low_pass[channel];
        }
    }
    while (repeat_count--) fwrite(samples, 4, frame_count, file);
    free(samples);
    close_file(file, path);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: generate_inputs PHOTO.ppm\n");
        return 2;
    }
    tile_photo(argv[1]);
    write_image("photo.ppm", 1);
    write_image("tall.ppm", 4);
    write_image("big.ppm", 10);
    write_video("video.y4m", 90);
    write_audio("music.wav", 44100, 3, 1);
    write_audio("long.wav", 44100, 12, 1);
    write_audio("music48.raw", 48000, 3, 0);
}
