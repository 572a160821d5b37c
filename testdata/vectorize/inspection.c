// -print-vplan shows the canonical loop and its plan.
// RUN: clang -O1 -march=x86-64-v3 -fno-discard-value-names -g -S -emit-llvm %s -o in.ll
// RUN: llopt -print-vplan in.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=PLAN
// PLAN: *** vplan for the loop at %for.body on "sum_bytes" ***
// PLAN: [[BYTE:v[0-9]+]] = load i8
// PLAN: phi{{.*}} starts as 0, then
// PLAN: vplan:
// PLAN: load [[BYTE]] at {{.*}}: consecutive access
// PLAN: sum of [[BYTE]], 0
// PLAN: unmasked, VF 32
//
// -bisect-limit numbers the transformations in input order, and applies the first ones.
// RUN: llopt -bisect-limit=1 in.ll -o one.ll 2>&1 | FileCheck %s --check-prefix=BISECT
// RUN: llopt cc -mllopt -bisect-limit=1 -O2 -g -march=x86-64-v3 -c %s -o one.o 2>&1 | FileCheck %s --check-prefix=BISECT
// BISECT: llopt: bisect: applying (1) vectorize on a loop in "sum_bytes" at "{{.*}}inspection.c:[[#@LINE+7]]"
// BISECT: llopt: bisect: skipping (2) vectorize on a loop in "find_zero"
// RUN: grep psad.bw one.ll && not grep 'vec.resume' one.ll
// RUN: llopt -bisect-limit=0 in.ll -o none.ll && cmp in.ll none.ll
// RUN: not llopt -bisect-limit=-1 in.ll
unsigned sum_bytes(const unsigned char *bytes, long count) {
    unsigned sum = 0;
    for (long i = 0; i < count; i++) sum += bytes[i];
    return sum;
}
long find_zero(const int *values, long count) {
    long i = 0;
    while (i < count && values[i]) i++;
    return i;
}
