// Multiplies two spectra of std::complex, whose NaN case calls the run-time library.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: multiply_spectra(fo, fa, fb, n / 2)
#include <algorithm>
#include <complex>

extern "C" void multiply_spectra(float *product, const float *first, const float *second, size_t count) {
    using bin = std::complex<float>;
    std::transform((const bin *)first, (const bin *)first + count, (const bin *)second, (bin *)product, std::multiplies<bin>());
}
