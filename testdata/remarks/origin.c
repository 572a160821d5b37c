// Each function of a macro has its own remark, and the inlined copies of one loop share one.
// RUN: llopt cc -O2 -fno-caret-diagnostics -mllopt -remarks -mllopt -remarks-output=%t.remarks -c %s -o %t.o 2> %t.txt
// RUN: FileCheck %s --implicit-check-not=remark: --implicit-check-not=' | ' < %t.txt
// RUN: cat %t.remarks/*.opt.yaml | FileCheck %s --check-prefix=YAML

#define DEFINE(T) T square_##T(T *a, int n) { T s = 0; for (int i = 0; i < n; i++) s = s * s + a[i]; return s; }
#define DEFINE_ALL DEFINE(int) DEFINE(long)
// CHECK: origin.c:[[#@LINE+2]]:1: remark: loop not vectorized: {{.*}} in square_int]
// CHECK: origin.c:[[#@LINE+1]]:1: remark: loop not vectorized: {{.*}} in square_long]
DEFINE_ALL

static inline int square(int *a, int n) {
  int s = 0;
  // CHECK: origin.c:[[#@LINE+4]]:3: remark: loop not vectorized: {{.*}} in first]
  // YAML: LloptSymbol: 'second'
  // YAML-NEXT: LloptPath: '/{{.*}}/origin.c'
  // YAML-NEXT: LloptLines: '[[#@LINE+1]]-[[#@LINE+2]]'
  for (int i = 0; i < n; i++)
    s = s * s + a[i];
  return s;
}

int first(int *a, int n) { return square(a, n); }
int second(int *a, int n) { return square(a, n) + 1; }
