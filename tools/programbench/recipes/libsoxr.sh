# package: libsoxr
# workload: high: out/examples/3-options-input-fn 44100 48000 2 3 11 4 <$INPUTS/music.wav
# workload: very_high: out/examples/3-options-input-fn 48000 96000 2 3 0 6 <$INPUTS/music48.raw
# workload: irrational: out/examples/3-options-input-fn 48000 44101.5 2 3 0 4 <$INPUTS/music48.raw
# The arguments are the rates, the channel count, the sample types and the quality. Type 11 has no dither, which the clock seeds.
configure_program() {
	cmake -B out -DCMAKE_BUILD_TYPE=None -D{BUILD_SHARED_LIBS,WITH_OPENMP}=OFF -DWITH_CR{32,64}S=$SIMD
}
compile_program() { make -C out 3-options-input-fn; }
test_program() { make -C out all test; }
