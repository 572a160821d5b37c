// A call whose result is known stays while its callee has yet to get a hook.
// RUN: clang -O2 -finstrument-functions %s -o expected && llopt cc -O2 -finstrument-functions %s -o actual && ./expected >log && ./actual | diff log - && grep -x 3 log
#include <stdio.h>
static int entry_count;
__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *function, void *site) { entry_count++; }
__attribute__((no_instrument_function)) void __cyg_profile_func_exit(void *function, void *site) {}
static int get_size(void) { return 4; }
static int __builtin_expect_int(int actual, int expected) { return actual == expected; }
int main(int argc, char **argv) {
    if (get_size() == 3 || __builtin_expect_int(argc, 7)) return 1;
    printf("%d\n", entry_count);
}
