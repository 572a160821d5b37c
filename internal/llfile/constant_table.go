package llfile

import (
	"fmt"

	"github.com/llir/llvm/ir/constant"
)

// NewConstantTable returns the address of a private global that holds data, aligned to a cache line. The output
// defines it once, if a printed function uses it. Tables with the same name must have the same data.
func (f *Func) NewConstantTable(name string, data []byte) constant.Constant {
	for f.Module.HasSymbol(name) { // from an earlier run, after which LLVM may have changed it
		name += ".1"
	}
	arrayType, address := fmt.Sprintf("[%d x i8]", len(data)), "@"+quoteName(name)
	definition := declaration{name, fmt.Sprintf("%s = private unnamed_addr constant %s c%s, align 64\n", address, arrayType, quote(string(data)))}
	if f.Module.typedPointers {
		address = fmt.Sprintf("getelementptr inbounds (%s, %[1]s* %s, i64 0, i64 0)", arrayType, address)
	}
	return &verbatim{typ: Ptr, text: address, definition: &definition}
}
