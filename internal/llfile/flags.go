package llfile

import (
	"fmt"
	"reflect"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// Flags is a set of the words that let an instruction assume something.
type Flags uint32

// The flags, named as in the LangRef.
const (
	NSW Flags = 1 << iota
	NUW
	Exact
	Disjoint
	NNeg
	SameSign
	InBounds
	NUSW
	Reassoc
	NoNaNs
	NoInfs
	NSZ
	ARcp
	Contract
	AFn

	Fast = Reassoc | NoNaNs | NoInfs | NSZ | ARcp | Contract | AFn

	// poisonFlags give poison when they do not hold.
	poisonFlags = NSW | NUW | Exact | Disjoint | NNeg | SameSign | InBounds | NUSW | NoNaNs | NoInfs
)

// flagWords is in the order in which LLVM prints.
var flagWords = []struct {
	word string
	flag Flags
}{
	{"inbounds", InBounds}, {"nusw", NUSW}, {"nuw", NUW}, {"nsw", NSW}, {"exact", Exact}, {"disjoint", Disjoint},
	{"samesign", SameSign}, {"fast", Fast}, {"reassoc", Reassoc}, {"nnan", NoNaNs},
	{"ninf", NoInfs}, {"nsz", NSZ}, {"arcp", ARcp}, {"contract", Contract}, {"afn", AFn}, {"nneg", NNeg},
}

// lateFlags lists the flags that came after LLVM 14.
var lateFlags = map[string][]struct {
	flags Flags
	since int
}{
	"or": {{Disjoint, 18}}, "zext": {{NNeg, 18}}, "trunc": {{NSW | NUW, 19}},
	"getelementptr": {{NUSW | NUW, 19}}, "icmp": {{SameSign, 20}}, "fptrunc": {{Fast, 20}}, "fpext": {{Fast, 20}},
	"uitofp": {{NNeg, 19}, {Fast, 23}}, "sitofp": {{Fast, 23}},
}

func findFlag(word string) Flags {
	for _, w := range flagWords {
		if w.word == word {
			return w.flag
		}
	}
	return 0
}

// Has reports whether fl includes all of expected.
func (fl Flags) Has(expected Flags) bool { return fl&expected == expected }

// appendTo writes a space before each flag.
func (fl Flags) appendTo(out []byte) []byte {
	for i := 0; fl != 0 && i < len(flagWords); i++ {
		if w := flagWords[i]; fl.Has(w.flag) {
			out, fl = append(append(out, ' '), w.word...), fl&^w.flag
		}
	}
	return out
}

// Flags returns the flags of an instruction. They are not in llir's fields, which cannot hold them all.
func (f *Func) Flags(inst ir.Instruction) Flags { return f.getSideData(inst).flags }

// SetFlags replaces the flags of an instruction. Those that it cannot have in the module's version are
// left out of the output.
func (f *Func) SetFlags(inst ir.Instruction, fl Flags) {
	f.editSideData(inst, func(n *sideData) { n.flags = fl })
}

// getFieldFlags returns the flags that a new instruction was given in llir's fields.
func getFieldFlags(u value.User) (fl Flags) {
	inst := reflect.ValueOf(u).Elem()
	for _, i := range getFields(u).flags {
		switch field := inst.Field(i); {
		case field.Kind() == reflect.Slice:
			for j := range field.Len() {
				fl |= findFlag(field.Index(j).Interface().(fmt.Stringer).String())
			}
		case field.Bool():
			fl |= getOpcode(u).flags & (Exact | InBounds)
		}
	}
	return fl
}

// getPrintableFlags returns those of n's flags that are valid on u.
func (m *Module) getPrintableFlags(u value.User, op *opcode, n *sideData) Flags {
	if n.flags == 0 {
		return 0
	}
	valid := op.flags
	for _, late := range lateFlags[op.name] {
		if m.Version < late.since {
			valid &^= late.flags
		}
	}
	if v, ok := u.(value.Value); ok && op.form != formCompare && !isFloating(GetScalarType(v.Type())) {
		valid &^= Fast
		if !isAggregate(v.Type()) && !types.IsVoid(v.Type()) {
			return n.flags & (valid | n.writtenFlags&^Fast)
		}
	}
	return n.flags & (valid | n.writtenFlags)
}
