// Clang ignores -ffp-contract=fast on IR, so it must compile a file in which a pragma differs from that flag.
// RUN: llopt cc -mllopt -remarks -O2 -march=x86-64-v3 -ffp-contract=fast -S %s -o x.s 2>&1 | grep 'ignores -ffp-contract=fast' && grep vfmadd x.s
float multiply_add(float a, float b, float c) {
#pragma STDC FP_CONTRACT OFF
    return a * b + c;
}
