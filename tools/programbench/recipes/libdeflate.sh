# package: libdeflate
# workload: compress_fast: ./gzip -1 -c $INPUTS/text.txt{,,,,}
# workload: compress: ./gzip -6 -c $INPUTS/text.txt{,}
# workload: compress_optimal: head -c 1500000 $INPUTS/text.txt | ./gzip -10 -c
# workload: decompress: ./gzip -d -c $INPUTS/text.gz
configure_program() { (($SIMD)) || sed -i '/include "x86\//d' lib/*.[ch]; }
# Without -mpclmul, clang 22 hides the builtin by which the package detects that it can compile its SIMD CRC.
compile_program() { make gzip $( (($SIMD)) && echo CPPFLAGS=-mpclmul); }
prepare_inputs() { [[ -s $INPUTS/text.gz ]] || for _ in {1..20}; do cat $INPUTS/text.txt; done | gzip >$INPUTS/text.gz; }
test_program() { make check; }
