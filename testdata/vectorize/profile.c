// A profile gives trip counts, and tells which code never runs. The four loops are the same.
// RUN: clang -O1 -S -emit-llvm %s -o %t.plain.ll && llopt -remarks %t.plain.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN-COUNT-4: vectorized loop
//
// Both kinds of instrumentation, which count differently. The training run has no arguments.
// RUN: clang -O1 -fprofile-generate %s -o %t.train && LLVM_PROFILE_FILE=%t.ir.profraw %t.train > /dev/null
// RUN: clang -O1 -fprofile-instr-generate %s -o %t.train && LLVM_PROFILE_FILE=%t.clang.profraw %t.train > /dev/null
// RUN: llvm-profdata merge %t.ir.profraw -o %t.ir.profdata && clang -O1 -fprofile-use=%t.ir.profdata -S -emit-llvm %s -o %t.ir.ll
// RUN: llvm-profdata merge %t.clang.profraw -o %t.clang.profdata && clang -O1 -fprofile-use=%t.clang.profdata -S -emit-llvm %s -o %t.clang.ll
// RUN: llopt -verify-each -remarks-output=%t.ir.yaml %t.ir.ll -o %t.ir.out.ll && FileCheck %s < %t.ir.yaml
// RUN: llopt -verify-each -remarks-output=%t.clang.yaml %t.clang.ll -o %t.clang.out.ll && FileCheck %s < %t.clang.yaml
// CHECK: Name: 'Vectorized'
// CHECK-NEXT: Function: 'sum_long'
// CHECK: Name: 'Short'
// CHECK-NEXT: Function: 'sum_short'
// CHECK: Name: 'Cold'
// CHECK-NEXT: Function: 'sum_never_called'
// CHECK: Name: 'Cold'
// CHECK-NEXT: Function: 'sum_never_entered'
//
// RUN: FileCheck %s --check-prefix=IR < %t.ir.out.ll && FileCheck %s --check-prefix=IR < %t.clang.out.ll
// IR-LABEL: define {{.*}} @sum_long
// IR: load <
// IR-LABEL: define {{.*}} @sum_short
// IR-NOT: load <
//
// The results stay the same at trip counts that the profile never saw.
// RUN: clang %t.plain.ll -o %t.old && %t.old all > %t.expected
// RUN: clang %t.ir.out.ll -o %t.new && %t.new all | diff %t.expected - && clang %t.clang.out.ll -o %t.new && %t.new all | diff %t.expected -
#include <stdio.h>

#define DEFINE_SUM(name)                                                \
    __attribute__((noinline)) int name(const int *values, long count) { \
        int sum = 0;                                                    \
        for (long i = 0; i < count; i++) sum += values[i];              \
        return sum;                                                     \
    }
DEFINE_SUM(sum_long)
DEFINE_SUM(sum_short)
DEFINE_SUM(sum_never_called)
DEFINE_SUM(sum_never_entered)

__attribute__((optnone)) int main(int argc, char **argv) {
    enum { MAX_COUNT = 1000 };
    static int values[MAX_COUNT];
    for (int i = 0; i < MAX_COUNT; i++) values[i] = i * i % 97;
    for (int count = 0; count < MAX_COUNT; count++)
        if (argc == 1)
            printf("%d %d %d\n", sum_long(values, MAX_COUNT), sum_short(values, 2), sum_never_entered(values, 0));
        else
            printf("%d %d %d %d\n", sum_long(values, count), sum_short(values, count), sum_never_called(values, count), sum_never_entered(values, count));
}
