// Usage: fft_bench IN.raw complex|real FFT_SIZE REPEAT_COUNT
// Transforms consecutive frames of 16-bit samples, and writes the spectra of the last repetition to standard output.
#include <kiss_fftr.h>
#include <stdint.h>

enum { MAX_SAMPLE_COUNT = 1 << 22 };
static int16_t samples[MAX_SAMPLE_COUNT];
static kiss_fft_scalar input[MAX_SAMPLE_COUNT];

int main(int argc, char **argv) {
    FILE *file = argc == 5 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: fft_bench IN.raw complex|real FFT_SIZE REPEAT_COUNT\n");
        return 2;
    }
    size_t sample_count = fread(samples, sizeof *samples, MAX_SAMPLE_COUNT, file);
    for (size_t i = 0; i < sample_count; i++) input[i] = samples[i];

    int is_real = !strcmp(argv[2], "real"), size = atoi(argv[3]);
    size_t frame_length = is_real ? size : 2 * size, bin_count = is_real ? size / 2 + 1 : size;
    kiss_fft_cfg complex_plan = kiss_fft_alloc(size, 0, NULL, NULL);
    kiss_fftr_cfg real_plan = kiss_fftr_alloc(size, 0, NULL, NULL);
    kiss_fft_cpx *spectrum = malloc(bin_count * sizeof *spectrum);
    for (int repeat_count = atoi(argv[4]); repeat_count > 0; repeat_count--) {
        for (size_t start = 0; start + frame_length <= sample_count; start += frame_length) {
            if (is_real) {
                kiss_fftr(real_plan, input + start, spectrum);
            } else {
                kiss_fft(complex_plan, (const kiss_fft_cpx *)(input + start), spectrum);
            }
            if (repeat_count == 1) fwrite(spectrum, sizeof *spectrum, bin_count, stdout);
        }
    }
}
