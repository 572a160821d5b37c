# package: kissfft
# workload: complex: ./bench_float $INPUTS/music48.raw complex 1024 8
# workload: mixed_radix: ./bench_float $INPUTS/music48.raw complex 750 6
# workload: real: ./bench_float $INPUTS/music48.raw real 4096 6
# workload: fixed_point: ./bench_int16 $INPUTS/music48.raw complex 1024 4
declare -A scalar_types=([float]=-Dkiss_fft_scalar=float [int16]=-DFIXED_POINT=16)
configure_program() { :; }
compile_program() {
	for type in "${!scalar_types[@]}"; do
		$CC $CFLAGS ${scalar_types[$type]} -I. kiss_fft.c kiss_fftr.c "$RECIPES/fft_bench.c" -lm -o bench_$type
	done
}
# The package's makefile also needs FFTW and NumPy, so its self-contained tests are built here.
test_program() {
	for type in "${!scalar_types[@]}"; do
		for source in test/twotonetest.c test/test_real.c; do
			$CC $CFLAGS ${scalar_types[$type]} -I. kiss_fft.c kiss_fftr.c $source -lm -o run_test
			./run_test
		done
	done
}
