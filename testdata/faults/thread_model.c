// Clang ignores -mthread-model on IR, so it must compile this file alone.
// RUN: llopt cc -mllopt -remarks --target=armv7-none-eabi -mthread-model single -O2 -S %s -o x.s 2>&1 | grep 'ignores -mthread-model' && ! grep ldrex x.s
int increment(_Atomic int*p){return ++*p;}
