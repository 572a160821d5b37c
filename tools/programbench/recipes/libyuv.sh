# package: libyuv
# group: codecs
# workload: to_argb: ./bench $INPUTS/photo.ppm to_argb 300
# workload: to_i420: ./bench $INPUTS/photo.ppm to_i420 200
# workload: rgb24_to_i420: ./bench $INPUTS/photo.ppm rgb24_to_i420 200
# workload: scale_half: ./bench $INPUTS/photo.ppm scale_half 1200
# workload: scale_bilinear: ./bench $INPUTS/photo.ppm scale_bilinear 200
# workload: rotate: ./bench $INPUTS/photo.ppm rotate 400
# workload: blend: ./bench $INPUTS/photo.ppm blend 100
# workload: attenuate: ./bench $INPUTS/photo.ppm attenuate 200
configure_program() {
	cmake -B out -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_JPEG=ON -DCMAKE_CXX_FLAGS="$CXXFLAGS -DNDEBUG $( (($SIMD)) || echo -DLIBYUV_DISABLE_X86)"
}
compile_program() { make -C out yuv && clang++-22 -O1 -w -Iinclude "$RECIPES/yuv_bench.cc" out/libyuv.a -o bench; }
