package loopgen

import "fmt"

// A scalar is one of C's arithmetic types.
type scalar struct {
	bits          int
	signed, float bool
}

var (
	i8, u8   = scalar{bits: 8, signed: true}, scalar{bits: 8}
	i16, u16 = scalar{bits: 16, signed: true}, scalar{bits: 16}
	i32, u32 = scalar{bits: 32, signed: true}, scalar{bits: 32}
	i64, u64 = scalar{bits: 64, signed: true}, scalar{bits: 64}
	f32, f64 = scalar{bits: 32, float: true}, scalar{bits: 64, float: true}

	intTypes   = []scalar{i8, u8, u8, i16, u16, i32, i32, u32, i64, u64}
	usualTypes = append([]scalar{f32, f32, f32, f64}, intTypes...)
)

// String returns the name that c/harness.h gives the type.
func (t scalar) String() string {
	switch {
	case t.float:
		return fmt.Sprint("f", t.bits)
	case t.signed:
		return fmt.Sprint("i", t.bits)
	}
	return fmt.Sprint("u", t.bits)
}

// wrapping returns the type in which arithmetic on an integer type wraps, and cannot overflow.
func (t scalar) wrapping() scalar { return scalar{bits: max(t.bits, 32)} }

func (t scalar) cast(text string) string { return fmt.Sprintf("(%s)(%s)", t, text) }

func (t scalar) highest() string {
	switch {
	case t.float:
		return t.formatBuiltin("inf", "")
	case t.signed:
		return fmt.Sprint(uint64(1)<<(t.bits-1) - 1)
	}
	return t.cast("-1")
}

func (t scalar) lowest() string {
	switch {
	case t.float:
		return "-" + t.highest()
	case t.signed:
		return "(-" + t.highest() + " - 1)"
	}
	return "0"
}

// formatBuiltin calls a float type's form of a function from math.h.
func (t scalar) formatBuiltin(name, args string) string {
	if t.bits == 32 {
		name += "f"
	}
	return fmt.Sprintf("__builtin_%s(%s)", name, args)
}

// formatLiteral writes a number, which must have a point if the type is a float.
func (t scalar) formatLiteral(number string) string {
	if t == f32 {
		return number + "f"
	}
	return number
}

// chooseType is mostly the loop's usual type, so that mixed widths are common but not the rule.
func (g *generator) chooseType() scalar {
	if g.chance(80) {
		return g.usual
	}
	return pick(g, usualTypes...)
}

func (g *generator) chooseIntType() scalar {
	if t := g.chooseType(); !t.float {
		return t
	}
	return pick(g, intTypes...)
}

// chooseChainType is for a value that is fed back into itself, where an exact float would soon be rounded.
func (g *generator) chooseChainType() scalar {
	if g.needsExactFloats() {
		return g.chooseIntType()
	}
	return g.chooseType()
}

// chooseWiderType returns a type that can hold any value of t, or t's own.
func (g *generator) chooseWiderType(t scalar) scalar {
	if t.float {
		return pick(g, t, t, t, f64)
	}
	return scalar{bits: max(t.bits, pick(g, 8, 16, 32, 32, 64, 64)), signed: t.signed != g.chance(20)}
}
