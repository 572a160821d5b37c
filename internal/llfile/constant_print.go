package llfile

import (
	"fmt"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

func (m *Module) appendTypedConstant(out []byte, c value.Value) []byte {
	return m.appendConstant(append(m.appendType(out, c.Type()), ' '), c)
}

// appendConstant writes c without its type. llir's own form is not used for numbers, because it
// drops a digit of some floats and does not wrap integers.
func (m *Module) appendConstant(out []byte, c value.Value) []byte {
	switch c := c.(type) {
	case *constant.Int:
		n, small := IntValue(c)
		switch {
		case c.Typ.BitSize == 1:
			return strconv.AppendBool(out, n != 0)
		case small:
			return strconv.AppendInt(out, n, 10)
		}
		return WrapSigned(c.Typ, c.X).Append(out, 10)
	case *constant.Float:
		if bits, ok := FloatBits(c); ok {
			return appendFloat(out, c.Typ, bits, m.Version)
		}
	case *nan:
		return appendFloat(out, c.typ, c.bits, m.Version)
	case *constant.Vector:
		if elem, ok := SplatValue(c); ok && m.Version >= 20 {
			return m.appendSplat(out, nil, elem)
		}
		return m.appendElements(out, "<", c.Elems, ">")
	case *splat:
		return m.appendSplat(out, c.typ, c.elem)
	case *constant.Array:
		return m.appendElements(out, "[", c.Elems, "]")
	case *constant.Struct:
		if c.Typ.Packed {
			return m.appendElements(out, "<{ ", c.Fields, " }>")
		}
		return m.appendElements(out, "{ ", c.Fields, " }")
	case *ir.Func:
		return append(append(out, '@'), fromGlobalIdent(c.GlobalIdent).String()...)
	case *ir.Global:
		return append(append(out, '@'), fromGlobalIdent(c.GlobalIdent).String()...)
	case *ir.Alias:
		return append(append(out, '@'), fromGlobalIdent(c.GlobalIdent).String()...)
	case *ir.InlineAsm:
		return appendAsm(out, c)
	}
	return append(out, c.Ident()...)
}

func (m *Module) appendElements(out []byte, open string, elems []constant.Constant, closing string) []byte {
	out = append(out, open...)
	for i, elem := range elems {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = m.appendTypedConstant(out, elem)
	}
	return append(out, closing...)
}

func (m *Module) appendSplat(out []byte, t *types.VectorType, elem constant.Constant) []byte {
	typed := m.appendTypedConstant(nil, elem)
	if m.Version >= 19 {
		return fmt.Appendf(out, "splat (%s)", typed)
	}
	return fmt.Appendf(out, "shufflevector (%s insertelement (%[1]s poison, %s, i32 0), %[1]s poison, %[3]s zeroinitializer)",
		m.TypeString(t), typed, m.TypeString(WithScalarType(t, types.I32)))
}

func appendAsm(out []byte, asm *ir.InlineAsm) []byte {
	out = append(out, "asm "...)
	if asm.SideEffect {
		out = append(out, "sideeffect "...)
	}
	if asm.AlignStack {
		out = append(out, "alignstack "...)
	}
	if asm.IntelDialect {
		out = append(out, "inteldialect "...)
	}
	return append(out, quote(asm.Asm)+", "+quote(asm.Constraint)...)
}
