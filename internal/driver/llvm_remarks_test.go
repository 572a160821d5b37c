package driver

import (
	"testing"

	"llopt/internal/remark"
)

func TestApplyLLVMOutcomes(t *testing.T) {
	start := remark.Position{File: "a.c", Line: 3, Column: 5}
	scalar := remark.Remark{Kind: remark.Missed, Name: "NeedsMask", Symbol: "f", Version: "avx2", Loop: true, Start: start}
	left := scalar
	left.Kind, left.Name, left.Message = remark.Analysis, "AlreadyVector", remark.LeftToLLVMReason
	newOutcome := func(kind remark.Kind, name, symbol string) []remark.Remark {
		return []remark.Remark{{Kind: kind, Name: name, Function: symbol, File: start.File, Line: start.Line, Column: start.Column}}
	}
	vectorized, rejected := newOutcome(remark.Passed, "Vectorized", "f.avx2"), newOutcome(remark.Missed, "MissedDetails", "f.avx2")
	for name, test := range map[string]struct {
		remarks, outcomes []remark.Remark
		expected          string
	}{
		"vectorized":                    {[]remark.Remark{scalar}, vectorized, "AlreadyVector"},
		"vectorized in another version": {[]remark.Remark{scalar}, newOutcome(remark.Passed, "Vectorized", "f.default"), "NeedsMask"},
		"one of two copies vectorized":  {[]remark.Remark{scalar, scalar}, vectorized, "NeedsMask"},
		"left and vectorized":           {[]remark.Remark{left}, vectorized, "AlreadyVector"},
		"left and rejected":             {[]remark.Remark{left}, rejected, "Unprofitable"},
		"left and fully unrolled":       {[]remark.Remark{left}, nil, "AlreadyVector"},
	} {
		if applyLLVMOutcomes(test.remarks, test.outcomes); test.remarks[0].Name != test.expected {
			t.Errorf("%s: got %s, expected %s", name, test.remarks[0].Name, test.expected)
		}
	}
}
