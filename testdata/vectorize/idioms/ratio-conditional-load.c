// A search in which no element is better makes none of the loads that only a better element makes.
// The back end runs at -O0, since it otherwise may move such a load into a branch.
// RUN: clang-22 -O1 -S -emit-llvm %s -o in.ll && llopt -remarks -multiversion=off in.ll -o out.ll 2>&1 | FileCheck %s
// RUN: clang-22 -O0 out.ll -o program && ./program
#include <stddef.h>

enum { COUNT = 20 };
float gains[COUNT], costs[COUNT];
int labels[COUNT];

// CHECK: find_best_label{{.*}}(greatest ratio)
__attribute__((noinline)) int find_best_label(const int *label, int count, float best_gain, float best_cost) {
    int best = -1;
    for (int i = 0; i < count; i++)
        if (gains[i] * best_cost > best_gain * costs[i]) best_gain = gains[i], best_cost = costs[i], best = label[i];
    return best;
}

int main(void) {
    for (int i = 0; i < COUNT; i++) gains[i] = i + 1, costs[i] = 3, labels[i] = 100 + i;
    return find_best_label(NULL, COUNT, 1000, 1) != -1 || find_best_label(labels, COUNT, 0, 1) != labels[COUNT - 1];
}
