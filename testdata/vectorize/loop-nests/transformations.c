// Each transformation of nests, and near misses whose dependences forbid it.
// RUN: llopt cc -O3 -march=x86-64-v3 -mllopt -verify-each -mllopt -remarks %s -o %t 2> %t.remarks && %t
// RUN: grep restructured %t.remarks | FileCheck %s --implicit-check-not=restructured
// RUN: llopt cc -O2 --target=aarch64-linux-gnu -march=armv8.2-a+sve -fuse-ld=lld -static %s -o %t && qemu-aarch64 %t
//
// A second run adds nothing, and each nest counts for bisection.
// RUN: clang -O1 -march=x86-64-v3 -S -emit-llvm %s -o %t.ll && llopt %t.ll -o %t.once.ll
// RUN: grep -q llopt.restructured %t.once.ll && llopt -remarks %t.once.ll -o /dev/null 2>&1 | not grep restructured
// RUN: llopt -bisect-limit=0 %t.ll 2> /dev/null | not grep nest.check
#include "kernel.h"

// CHECK: restructured loop (unroll-and-jam of 6 x 8 elements, cache tiling, packing), 2 run-time checks{{.*}} in product_ijk]
KERNEL(product_ijk, FOR(i, 0, m) FOR(j, 0, n) {
    double sum = 0;
    FOR(k, 0, p) sum += AT(a, i, k) * AT(b, k, j);
    AT(c, i, j) = 2 * sum + AT(c, i, j);
})

// CHECK: restructured loop (interchange, unroll-and-jam of 6 x 8 elements, cache tiling, packing){{.*}} in product_kji]
KERNEL(product_kji, FOR(k, 0, p) FOR(j, 0, n) FOR(i, 0, m) AT(c, i, j) += AT(a, k, i) * AT(b, j, k);)

// CHECK: restructured loop (distribution, interchange, unroll-and-jam{{.*}} in cleared_product]
KERNEL(cleared_product, FOR(i, 0, m) {
    FOR(j, 0, n) AT(c, i, j) = 0;
    FOR(k, 0, p) FOR(j, 0, n) AT(c, i, j) += AT(a, i, k) * AT(b, k, j);
})

// CHECK: restructured loop (unroll-and-jam of 6 x 8 elements, cache tiling, packing){{.*}} in symmetric_product]
KERNEL(symmetric_product, FOR(i, 0, m) FOR(j, i, m) {
    double sum = AT(c, i, j);
    FOR(k, 0, p) sum += AT(a, k, i) * AT(a, k, j);
    AT(c, i, j) = AT(c, j, i) = sum;
})

// CHECK: restructured loop {{.*}}unroll-and-jam of 6 x 8 elements, cache tiling, packing){{.*}} in lower_product]
KERNEL(lower_product, FOR(i, 0, m) FOR(k, 0, i + 1) FOR(j, 0, n) AT(c, i, j) += AT(a, i, k) * AT(b, k, j);)

// CHECK: restructured loop (unroll-and-jam of 6 x 8 elements, cache tiling, packing){{.*}} in upper_product]
KERNEL(upper_product, FOR(i, 0, m) FOR(j, 0, n) {
    double sum = 0;
    FOR(k, i, m) sum += AT(a, i, k) * AT(b, k, j);
    AT(c, i, j) = sum;
})

// CHECK: restructured loop (unroll-and-jam of 6 x 8 elements, cache tiling, packing){{.*}} in row_pointer_product]
KERNEL(row_pointer_product,
    double *c_rows[MAX_ROWS], *a_rows[MAX_ROWS], *b_rows[MAX_ROWS];
    FOR(i, 0, MAX_ROWS) c_rows[i] = &AT(c, i, 0), a_rows[i] = &AT(a, i, 0), b_rows[i] = &AT(b, i, 0);
    FOR(i, 0, m) FOR(j, 0, n) FOR(k, 0, p) c_rows[i][j] += a_rows[i][k] * b_rows[k][j];
)

// CHECK: restructured loop (unroll-and-jam of 1 x 32 elements){{.*}} in convolution]
KERNEL(convolution, FOR(y, 0, m) FOR(x, 0, n) {
    double sum = 0;
    FOR(v, 0, p % 4 + 1) FOR(u, 0, p % 3 + 1) sum += AT(a, y + v, x + u) * AT(b, v, u);
    AT(c, y, x) = sum;
})

// CHECK: restructured loop (interchange){{.*}} in column_recurrence]
KERNEL(column_recurrence, FOR(j, 0, n) FOR(i, 1, m) AT(c, i, j) = AT(c, i - 1, j) * 0.5 + AT(a, i, j);)

// CHECK: restructured loop (interchange){{.*}} in column_checksum]
KERNEL(column_checksum, unsigned total = 0; FOR(j, 0, n) FOR(i, 0, m) total += (int)(AT(a, i, j) * 1000); c[0] = total;)

// CHECK: restructured loop {{.*}}cache tiling){{.*}} in transpose]
KERNEL(transpose, FOR(i, 0, m) FOR(j, 0, m) AT(c, j, i) = AT(a, i, j);)

// CHECK: restructured loop (skewing){{.*}} in relaxation]
KERNEL(relaxation, FOR(i, 1, m - 1) FOR(j, 1, n - 1)
    AT(c, i, j) = (AT(c, i, j - 1) + AT(c, i - 1, j + 1) + AT(c, i + 1, j - 1) + AT(c, i, j + 1)) / 5;)

// CHECK: restructured loop (distribution){{.*}} in serial_statement]
KERNEL(serial_statement, FOR(i, 3, m * n) {
    b[i] = b[i - 3] - b[i - 1];
    c[i] = 1 / (a[i] + 1 / (a[i] + 1 / (a[i] + 1 / (a[i] + 2))));
})

// Interchange would read an element before the previous column has written it.
KERNEL(miss_antidiagonal, FOR(j, 1, n) FOR(i, 0, m - 1) AT(c, i, j) = AT(c, i + 1, j - 1) + AT(a, i, j);)

// The order of a float sum is fixed.
KERNEL(miss_float_total, double total = 0; FOR(j, 0, n) FOR(i, 0, m) total += AT(a, i, j); c[0] = total;)

// Each element is an operand of later ones.
KERNEL(miss_product_in_place, FOR(i, 0, m) FOR(j, 0, m) {
    double sum = 0;
    FOR(k, 0, n) sum += AT(c, i, k) * AT(c, k, j);
    AT(c, i, j) = sum / 64;
})

// A pragma keeps the loop as it is.
KERNEL(miss_pragma, FOR(j, 0, n) _Pragma("clang loop vectorize(disable)") FOR(i, 0, m) AT(c, i, j) += AT(a, i, j);)
