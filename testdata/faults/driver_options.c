// Options under which llopt cc must act as clang does, on a file that it changes.
// RUN: TMPDIR=/nonexistent llopt cc -O2 -c %s
// RUN: LLOPT_FLAGS=-remarks llopt cc -O2 -c %s 2>&1 | grep deadbb
// RUN: LLOPT_FLAGS=-remarks llopt cc -O1 -fno-vectorize -c %s 2>log && ! grep 'vectorized loop' log
// RUN: llopt cc -O2 -fsave-optimization-record -c %s -o x.o && grep 'Pass: *inline' x.opt.yaml
// RUN: llopt cc -O2 -ftime-trace -ftime-trace-granularity=0 -c %s -o x.o && grep -q ParseDeclaration x.json
// RUN: llopt cc -O2 -Rpass=inline -c %s 2>&1 | grep '^[^ ]*:[0-9]*:[0-9]*: remark:'
// RUN: llopt cc -O2 -masm=intel -fno-integrated-as -c %s 2>log && ! test -s log
static int get_size(void) { return 4; }
void report_size(void);
static inline __attribute__((always_inline)) void report_repeatedly(void) {
    for (int i = 0; i < 100; i++) report_size();
}
void check_size(void) {
    if (get_size() == 3) report_repeatedly();
}
unsigned long find_separator(const char *text) {
    unsigned long index = 0;
    while (text[index] != 0 && text[index] != ',') index++;
    return index;
}
