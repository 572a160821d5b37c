package remark

import "strings"

// A Position is a source position as LLVM reports it: within library code too.
type Position struct {
	File   string `yaml:"File"`
	Line   int    `yaml:"Line"`
	Column int    `yaml:"Column"`
}

// ScalarLoopPrefix starts the message of a loop that llopt has rejected.
const ScalarLoopPrefix = "loop not vectorized: "

// CutRemedy returns a reason without its remedy, which follows a semicolon.
func CutRemedy(reason string) string {
	cause, _, _ := strings.Cut(reason, "; ")
	return cause
}

// LeftToLLVMReason ends the message of a loop for which llopt's plan is no better than its estimate of LLVM's.
const LeftToLLVMReason = "it is left to LLVM's vectorizer, which does it as well"

// IsLeftToLLVM reports whether r predicts that LLVM vectorizes its loop.
func (r Remark) IsLeftToLLVM() bool { return r.Loop && strings.HasSuffix(r.Message, LeftToLLVMReason) }

// AsRejectedByLLVM returns the remark for a loop that llopt has left to LLVM with r, and that LLVM then rejects.
func (r Remark) AsRejectedByLLVM() Remark {
	r.Kind, r.Name = Missed, "Unprofitable"
	r.Message = ScalarLoopPrefix + "llopt left it to LLVM's vectorizer, which rejects it; -vector-width or a pragma with a width overrides this"
	return r
}

// AsVectorizedByLLVM returns the remark for a loop that llopt has rejected with r, and that LLVM then vectorizes.
func (r Remark) AsVectorizedByLLVM() Remark {
	reason := CutRemedy(strings.TrimPrefix(r.Message, ScalarLoopPrefix))
	r.Kind, r.Name, r.Message = Analysis, "AlreadyVector", "loop left as it is: LLVM vectorizes it; for llopt, "+reason
	return r
}
