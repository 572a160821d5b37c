package llfile

import "github.com/llir/llvm/ir/types"

// BFloat is the upper half of a float.
var BFloat types.Type = foreignType{"bfloat"}

// IsShortFloat reports whether t is half or bfloat.
func IsShortFloat(t types.Type) bool {
	float, ok := t.(*types.FloatType)
	return ok && float.Kind == types.FloatKindHalf || t == BFloat
}
