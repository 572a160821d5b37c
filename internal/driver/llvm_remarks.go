package driver

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"llopt/internal/remark"
)

// This file corrects the remarks on the loops that llopt leaves scalar, by what LLVM's vectorizer then does with them.

// A loopKey identifies the copies of one source loop in one function.
type loopKey struct {
	symbol string
	start  remark.Position
}

func isScalarLoop(r remark.Remark) bool { return r.Loop && r.Kind == remark.Missed }

// getRecordFlags returns the front-end flags that make clang write its loop vectorizer's remarks to path.
func getRecordFlags(path string) []string {
	return []string{"-opt-record-file", path, "-opt-record-passes", "loop-vectorize"}
}

// addLLVMOutcomes runs LLVM's optimizer on ir, if llopt has left a loop among remarks scalar, and updates the remarks in place.
// getCommand gives a clang that reads IR from standard input, with more front-end flags.
func addLLVMOutcomes(ctx context.Context, remarks []remark.Remark, ir []byte, getCommand func(flags []string) []string) error {
	if !slices.ContainsFunc(remarks, func(r remark.Remark) bool { return isScalarLoop(r) || r.IsLeftToLLVM() }) {
		return nil
	}
	directory, err := os.MkdirTemp("", "llopt")
	if err != nil {
		return err
	}
	defer os.RemoveAll(directory)
	path := filepath.Join(directory, "llvm.opt.yaml")
	if _, err := capture(ctx, getCommand(getRecordFlags(path)), ir); err != nil {
		return err
	}
	record, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	outcomes, err := remark.ReadYAML(bytes.NewReader(record))
	applyLLVMOutcomes(remarks, outcomes)
	return err
}

// applyLLVMOutcomes updates remarks from outcomes, which are the remarks of LLVM's loop vectorizer.
func applyLLVMOutcomes(remarks, outcomes []remark.Remark) {
	copyCounts, vectorizedCounts, isRejected := map[loopKey]int{}, map[loopKey]int{}, map[loopKey]bool{}
	for _, r := range outcomes {
		key := loopKey{r.Function, remark.Position{File: r.File, Line: r.Line, Column: r.Column}}
		if r.Name == "Vectorized" {
			vectorizedCounts[key]++
		} else if r.Kind == remark.Missed || r.Name == "Interleaved" { // An interleaved loop is still scalar.
			isRejected[key] = true
		}
	}
	for _, r := range remarks {
		if r.Loop {
			copyCounts[loopKey{r.GetVersionSymbol(), r.Start}]++
		}
	}
	// The record does not tell the copies of a loop apart, so LLVM must have vectorized all of them, or none.
	for i, r := range remarks {
		switch key := (loopKey{r.GetVersionSymbol(), r.Start}); {
		case r.Start.Line == 0:
		case isScalarLoop(r) && vectorizedCounts[key] >= copyCounts[key]:
			remarks[i] = r.AsVectorizedByLLVM()
		case r.IsLeftToLLVM() && vectorizedCounts[key] == 0 && isRejected[key]:
			remarks[i] = r.AsRejectedByLLVM()
		}
	}
}
