#!/usr/bin/env bash
# Usage: compare.sh SOURCE OBJECT [aarch64]
# Compares the kernels in OBJECT with those of SOURCE built without llopt.
set -euo pipefail
source=$1 object=$2 architecture=${3:-x86_64} emulator=()
if [[ $architecture == aarch64 ]]; then emulator=(qemu-aarch64); fi
compiler=(clang-22 "--target=$architecture-linux-gnu")
if [[ ! -e reference-$architecture.o ]]; then
    "${compiler[@]}" -O1 -fno-strict-aliasing -w -DREFERENCE -c "$source" -o "reference-$architecture.o"
    "${compiler[@]}" -O2 -c "$(dirname "$0")/driver.c" -o "driver-$architecture.o"
fi
"${compiler[@]}" -fuse-ld=lld -static "$object" "reference-$architecture.o" "driver-$architecture.o" -o program
"${emulator[@]}" ./program
