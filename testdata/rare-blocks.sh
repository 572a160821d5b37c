#!/usr/bin/env bash
# For each block of an IR file that calls a function named rare, prints "FUNCTION: rare" if
# LLVM's print<block-freq> puts it below 1% of the function's entry, and else "FUNCTION: common".
# The blocks must have names.
set -euo pipefail

opt-22 -S -force-remove-attribute=optnone -passes=forceattrs "$1" -o "$1.plain"
opt-22 -disable-output -passes='print<block-freq>' "$1.plain" 2>"$1.freq"
awk '
	NR == FNR && $1 == "block-frequency-info:" { name = $2 }
	NR == FNR && $1 == "-" { frequency[name, $2] = $5 + 0 }
	NR == FNR { next }
	/^define / { name = $0; sub(/^[^@]*@/, "", name); sub(/\(.*/, "", name) }
	/^[^ ;]+:/ { block = $1; gsub(/"/, "", block) }
	/ (call|invoke) .*@rare\(/ {
		print name ": " (!((name, block) in frequency) ? "not found" : frequency[name, block] < 0.01 ? "rare" : "common")
	}
' "$1.freq" "$1.plain"
