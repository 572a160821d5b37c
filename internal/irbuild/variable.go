package irbuild

import (
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"

	"llopt/internal/llfile"
)

// Variables are one variable for each of the UF vectors of a vector iteration.
type Variables []Variable

// NewVariables returns count variables with no value yet.
func (f *Function) NewVariables(name string, t types.Type, count int) Variables {
	all := make(Variables, count)
	for part := range all {
		all[part] = f.NewVariable(name, t)
	}
	return all
}

// GetAll reads each variable.
func (b *Builder) GetAll(variables Variables) []Value {
	all := make([]Value, len(variables))
	for part, v := range variables {
		all[part] = b.Get(v)
	}
	return all
}

// SetAll assigns each variable.
func (b *Builder) SetAll(variables Variables, values []Value) {
	for part, v := range variables {
		b.Set(v, values[part])
	}
}

// Generate returns the values that getPart gives for the parts from 0 to count, asked in order.
func Generate(count int, getPart func(part int) Value) []Value {
	all := make([]Value, count)
	for part := range all {
		all[part] = getPart(part)
	}
	return all
}

// Variable is a value that can be assigned. It lives in an alloca until the
// function is brought back into SSA form.
type Variable struct{ slot *ir.InstAlloca }

// NewVariable returns a variable with no value yet.
func (f *Function) NewVariable(name string, t types.Type) Variable {
	slot := &ir.InstAlloca{ElemType: t, Typ: llfile.Ptr}
	slot.SetName(name)
	f.Allocas = append(f.Allocas, slot)
	return Variable{slot}
}

// Declare returns a variable that holds v.
func (b *Builder) Declare(name string, v Value) Variable {
	variable := b.NewVariable(name, v.Type())
	b.Set(variable, v)
	return variable
}

// Read returns an instruction, in no block yet, that reads the variable.
func (v Variable) Read() *ir.InstLoad { return &ir.InstLoad{ElemType: v.slot.ElemType, Src: v.slot} }

// Write returns an instruction, in no block yet, that assigns the variable.
func (v Variable) Write(x Value) *ir.InstStore { return &ir.InstStore{Src: x, Dst: v.slot} }

// Get reads a variable.
func (b *Builder) Get(v Variable) Value { return b.add(v.Read()) }

// Set assigns a variable.
func (b *Builder) Set(v Variable, x Value) { b.Append(v.Write(x)) }
