; With -predicate=off no kind of loop gets a masked intrinsic, even on the targets that have them all.
; RUN: split-file %S/../vectorize/maps.ll %t/maps && split-file %S/../vectorize/compress-store.ll %t/keep && split-file %S/../vectorize/exits.ll %t/exits
; RUN: clang -O1 --target=x86_64-linux-gnu -march=sapphirerapids -S -emit-llvm -include %t/keep/loops.c -include %t/exits/loops.c %t/maps/loops.c -o - | \
; RUN:   llopt -predicate=off | FileCheck %s --implicit-check-not=llvm.masked --implicit-check-not=active.lane
; RUN: clang -O1 --target=aarch64-linux-gnu -march=armv8-a+sve -S -emit-llvm -include %t/keep/loops.c -include %t/exits/loops.c %t/maps/loops.c -o - | \
; RUN:   llopt -predicate=off | FileCheck %s --implicit-check-not=llvm.masked --implicit-check-not=active.lane
; CHECK-LABEL: @unit(
; CHECK: store <
