// Behind ccache, a build receives no object that was made with other LLOPT_FLAGS, in either order.
// RUN: export CCACHE_DIR=$PWD/cache; llopt cc -O2 -c %s -o exact.o && llopt cc -mllopt -reassociate -O2 -c %s -o loose.o && ! cmp exact.o loose.o
// RUN: export CCACHE_DIR=$PWD/cache; for i in 1 2; do LLOPT_FLAGS=-reassociate ccache llopt cc -O2 -c %s -o a.o && ccache llopt cc -O2 -c %s -o b.o && cmp a.o loose.o && cmp b.o exact.o || exit; done
// RUN: export CCACHE_DIR=$PWD/cache; ccache --print-stats | grep -xP 'preprocessed_cache_hit\t2'
// RUN: export CCACHE_DIR=$PWD/cache; ccache llopt cc -mllopt -reassociate -O2 -c %s -o a.o && cmp a.o loose.o
// RUN: export CCACHE_DIR=$PWD/cache; (LLOPT_FLAGS=-reassociate CCACHE_DEPEND=1 ccache llopt cc -MD -O3 -c %s 2>&1; true) | grep 'pass each flag as -mllopt'
float sum_values(const float *values, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}
