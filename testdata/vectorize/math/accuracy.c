// Every math function is inline, within 2 ULP on a seeded sample, and independent of lanes and trip counts.
// The first build has FMA. The second has none, and an AVX2 version; its double pow must be forced.
// RUN: llopt cc -O2 -fapprox-func -fno-math-errno -march=x86-64-v3 -DBUILD=first -c %s -o fused.o
// RUN: llopt cc -O2 -mllopt -approx-func -mllopt -vector-width=4 -fno-math-errno -march=x86-64 -DBUILD=second -c %s -o unfused.o
// RUN: nm fused.o unfused.o | FileCheck %s --implicit-check-not=' U '
// CHECK: map_sin.avx2
// RUN: clang -O1 -ffp-contract=off -x c -c %S/check.h -o check.o && clang check.o fused.o unfused.o -lm -o check && ./check 60000
//
// The default version gives the bits of the AVX2 one. NEON and SVE give those of x86-64 with FMA.
// RUN: ./check 3000 hash > expected && qemu-x86_64 -cpu qemu64 ./check 3000 hash second | grep -x "$(tail -1 expected)"
// RUN: llopt cc --target=aarch64-linux-gnu -O1 -fapprox-func -fno-math-errno -mllopt -vector-width=4 -DBUILD=first -c %s -o neon.o
// RUN: llopt cc --target=aarch64-linux-gnu -O1 -fapprox-func -fno-math-errno -march=armv8.2-a+sve -DBUILD=second -c %s -o sve.o
// RUN: clang --target=aarch64-linux-gnu -O1 -ffp-contract=off -static -fuse-ld=lld neon.o sve.o -x c %S/check.h -lm -o arm && \
// RUN:   qemu-aarch64 -cpu max,sve-default-vector-length=64 ./arm 3000 hash | uniq | diff - <(head -1 expected)
#include "functions.h"
