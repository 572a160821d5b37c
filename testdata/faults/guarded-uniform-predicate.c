// The pointers of the second arm are loaded under its condition, whose values also feed work that is skipped behind a guard.
// The fuzzer generated the function, which must not crash codegen.
// RUN: llopt cc -O3 -g -w -march=x86-64-v3 -I %S/../../test/loopgen/c -mllopt -verify-each -mllopt -vector-width=4 -mllopt -predicate=on -mllopt -multiversion=x86-64-v4 -mllopt -remarks -c %s -o %t.o 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not='internal failure' < %t.remarks
// CHECK: vectorized loop {{.*}} in transform_block]
#include "harness.h"

void transform_block(i16 *a, u8 *b, u8 *c, u8 *d, i16 *e,
        i32 n, i32 m, i32 k, i64 x, f32 s, f64 t, struct results *restrict r,
        const struct context *p, i32 u, i32 v, i32 w) {
    i16 pass1[16];
    #pragma clang loop unroll(disable)
    for (int row2 = 0; row2 < 4; row2++) {
        if (((((i16 *)p->arrays[0])[row2 * p->strides[2] + 1] - ((u8 *)p->arrays[1])[row2 * 32 + 1]) & 1) == 0 && ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 2] - ((u8 *)p->arrays[1])[row2 * 32 + 2]) & 1) == 0 && ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 3] - ((u8 *)p->arrays[1])[row2 * 32 + 3]) & 1) == 0) {
            i32 v3 = ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 0] - ((u8 *)p->arrays[1])[row2 * 32 + 0]) * ((u8 *)p->arrays[2])[row2]);
            pass1[row2 * 4 + 0] = (i16)v3;
            pass1[row2 * 4 + 1] = (i16)v3;
            pass1[row2 * 4 + 2] = (i16)v3;
            pass1[row2 * 4 + 3] = (i16)v3;
        }
        else {
            i32 v4 = ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 0] - ((u8 *)p->arrays[1])[row2 * 32 + 0]) * ((u8 *)p->arrays[2])[row2]);
            i32 v5 = ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 1] - ((u8 *)p->arrays[1])[row2 * 32 + 1]) * ((u8 *)p->arrays[2])[1 * 32 + row2]);
            i32 v6 = ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 2] - ((u8 *)p->arrays[1])[row2 * 32 + 2]) * ((u8 *)p->arrays[2])[2 * 32 + row2]);
            i32 v7 = ((((i16 *)p->arrays[0])[row2 * p->strides[2] + 3] - ((u8 *)p->arrays[1])[row2 * 32 + 3]) * ((u8 *)p->arrays[2])[3 * 32 + row2]);
            i32 v8 = ((v4 >> 1) + v7);
            i32 v9 = (v4 - (v7 >> 1));
            i32 v10 = ((v5 * 2) + v6);
            i32 v11 = (v5 + (v6 * 2));
            i32 v12 = (v8 + v10);
            i32 v13 = (v8 - v10);
            i32 v14 = (v11 + v9);
            i32 v15 = (v11 - v9);
            pass1[row2 * 4 + 0] = (i16)v12;
            pass1[row2 * 4 + 1] = (i16)v13;
            pass1[row2 * 4 + 2] = (i16)v14;
            pass1[row2 * 4 + 3] = (i16)v15;
        }
    }
    u32 v16 = 0;
    #pragma clang loop unroll(disable)
    for (int row17 = 0; row17 < 4; row17++) {
        i32 v18 = pass1[row17];
        i32 v19 = pass1[1 * 4 + row17];
        i32 v20 = pass1[2 * 4 + row17];
        i32 v21 = pass1[3 * 4 + row17];
        i32 v22 = (v18 + v20);
        i32 v23 = (v18 - v20);
        i32 v24 = (v19 + v21);
        i32 v25 = (v19 - v21);
        i32 v26 = (i32)((u32)(i32)((i64)v22 * 32767 >> 16) + (u32)v24);
        i32 v27 = (i32)((u32)v22 - (u32)(i32)((i64)v24 * 32767 >> 16));
        i32 v28 = (v23 + v25);
        i32 v29 = (v23 - v25);
        ((u8 *)p->arrays[1])[row17 * 32 + 0] = ((i32)((u32)v26 + (u32)4) >> 3);
        ((u8 *)p->arrays[1])[row17 * 32 + 1] = ((i32)((u32)v27 + (u32)4) >> 3);
        ((u8 *)p->arrays[1])[row17 * 32 + 2] = ((v28 + 4) >> 3);
        ((u8 *)p->arrays[1])[row17 * 32 + 3] = ((v29 + 4) >> 3);
    }
}
