# package: libpng1.6
# group: codecs
# workload: encode: ./bench encode $INPUTS/photo.ppm /dev/stdout
# workload: decode: ./bench decode $INPUTS/photo.png 3
configure_program() { cmake -B out -DCMAKE_BUILD_TYPE=None -DPNG_SHARED=OFF -DPNG_HARDWARE_OPTIMIZATIONS=$SIMD $( (($SIMD)) && echo -DPNG_INTEL_SSE=on); }
compile_program() { make -C out png_static && clang-22 -O1 -w -I. -Iout "$RECIPES/png_bench.c" out/libpng16.a -lz -lm -o bench; }
prepare_inputs() { [[ -s $INPUTS/photo.png ]] || ./bench encode $INPUTS/photo.ppm $INPUTS/photo.png; }
