// Remarks describe the best version.
// RUN: llopt cc -O2 -c %s -mllopt -remarks -mllopt -stats 2>&1 | FileCheck %s
// CHECK: remark: vectorized loop {{.*}} in copy_positive]
// CHECK: remark: function has versions for x86-64-v3{{.*}} [multiversion, in copy_positive]
// CHECK: loops: 1 vectorized, 0 left scalar
// CHECK: 1 multiversion done Multiversioned
// RUN: llopt cc -O2 -c %s -mllopt -require-vectorized=copy_positive
// RUN: not llopt cc -O2 -c %s -mllopt -require-vectorized=copy_positive -mllopt -multiversion=off -O1

// Every prefix of the transformations gives a correct program, and all are listed in order. The last one is the dispatcher.
// RUN: llopt cc -O2 -c %s -mllopt -bisect-limit=99 2>&1 | tee list | tail -1 | grep 'applying (.) multiversion on' && awk '$4 != "(" NR ")" { exit 1 }' list
// RUN: for limit in 0 1 2 3; do llopt cc -O2 -DMAIN %s -lm -mllopt -bisect-limit=$limit -o x && ./x || exit 1; done

// RUN: for value in '' on avx2 auto,sve x86-64-v3, ; do llopt -multiversion=$value /dev/null 2> error; test $? = 2 && grep 'must be auto, off or a list' error || exit 1; done

// gdb stops in the dispatcher and then in the version that runs, where it shows the function's name, its arguments and its caller.
// RUN: llopt cc -O2 -g -DMAIN %s -lm -o x && gdb -nx -batch -ex 'break copy_positive' -ex run -ex continue -ex backtrace -ex 'info symbol $pc' ./x | FileCheck %s --check-prefix=GDB
// GDB: #0 {{.*}}copy_positive (out={{.*}}n=40)
// GDB: main (
// GDB: copy_positive.{{avx|default}}
__attribute__((noinline)) void copy_positive(float *restrict out, const float *in, long n) {
    for (long i = 0; i < n; i++)
        if (in[i] > 0) out[i] = __builtin_floorf(in[i]);
}

#ifdef MAIN
int main(int count, char **arguments) {
    float in[40] = {[38] = -1, [39] = 2.5f}, out[40] = {0};
    copy_positive(out, in, 39 + count);
    return out[38] != 0 || out[39] != 2;
}
#endif
