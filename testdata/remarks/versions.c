// The text describes a function's best version. A build's YAML has each version, for profiles.
// RUN: llopt cc -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -mllopt -remarks -mllopt -remarks-output=%t.remarks -c %s -o %t.o 2> %t.txt
// RUN: FileCheck %s --implicit-check-not=remark: < %t.txt
// RUN: cat %t.remarks/*.opt.yaml | FileCheck %s --check-prefix=YAML

// CHECK: remark: vectorized loop {{.*}} VF 64
// CHECK: remark: function has versions for x86-64-v4
// YAML: Function: 'copy_large'
// YAML: VectorizationFactor: '64'
// YAML: LloptVersion: 'avx512'
// YAML: Function: 'copy_large.default'
// YAML: LloptVersion: 'default'
void copy_large(unsigned char *restrict out, const unsigned char *in, long n) {
    for (long i = 0; i < n; i++)
        if (in[i] > 7) out[i] = in[i];
}
