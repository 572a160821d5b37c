// A block is one transformation for -bisect-limit. -require-vectorized looks only at loops.
// RUN: clang -O1 -g -march=x86-64 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -remarks -bisect-limit=1 -require-vectorized='scale_second$' %t.in.ll -o %t.ll 2>&1 | FileCheck %s
// RUN: opt -passes=verify -disable-output %t.ll 2>&1 | count 0
// RUN: clang %S/driver.c %t.ll -o %t && %t
// RUN: llopt -bisect-limit=0 %t.in.ll 2> /dev/null | cmp - %t.in.ll
// CHECK-DAG: remark: vectorized block {{.*}} in scale_first]
// CHECK-DAG: remark: block not vectorized: {{.*}}-bisect-limit{{.*}} in scale_second]
#include "kernel.h"

KERNEL(scale_first, int16_t, int16_t, int last = 0; UNROLLED(y, 2) UNROLLED(x, 8) out[y * stride + x] = last = in[y * stride + x] * 3 + 1; return last)
KERNEL(scale_second, int16_t, int16_t, UNROLLED(y, 2) UNROLLED(x, 8) out[y * stride + x] = in[y * stride + x] * 5 + 1)
