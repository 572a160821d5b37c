; A second run changes nothing, whatever the kind of loop, the tail and the input.
; RUN: split-file %S/maps.ll %t/1 && split-file %S/reductions.ll %t/2 && split-file %S/exits.ll %t/3 && split-file %S/nests.ll %t/4 && \
; RUN:   split-file %S/integers.ll %t/5 && split-file %S/selections.ll %t/6 && split-file %S/compress-store.ll %t/7 && cat %t/?/loops.c > %t/all.c
; RUN: clang -O0 --target=x86_64-linux-gnu -S -emit-llvm %t/all.c -o - | llopt -o %t/once.ll && llopt %t/once.ll | diff %t/once.ll -
; RUN: clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -S -emit-llvm %t/all.c -o - | llopt -o %t/once.ll && llopt %t/once.ll | diff %t/once.ll -
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm %t/all.c -o - | llopt -o %t/once.ll && llopt %t/once.ll | diff %t/once.ll -
; RUN: clang -O1 --target=x86_64-linux-gnu -march=x86-64-v4 -S -emit-llvm %t/all.c -o - | llopt -predicate=on -o %t/once.ll && \
; RUN:   llopt -predicate=on %t/once.ll | diff %t/once.ll -
