package llfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir/types"
)

// parse returns the bits of a float literal in the syntax of any version:
//
//	1.5e+00  0x1.8p0      rounded to the format (before LLVM 23, a decimal is always exact)
//	0x3FF8000000000000    the bits of a double that the format holds exactly
//	0xH3E00  f0x3FC00000  the bits in the format itself
//	+inf  -qnan  +nan(0x12)  +snan(0x1)
func (f floatFormat) parse(text string) (bits uint64, ok bool) {
	if digits, found := strings.CutPrefix(text, "f0x"); found {
		return f.parseBits(digits)
	}
	if digits, found := strings.CutPrefix(text, "0xH"); found {
		bits, ok = f.parseBits(digits)
		return bits, ok && f.width() == 16
	}
	if digits, found := strings.CutPrefix(text, "0x"); found && !strings.ContainsAny(digits, ".pP") {
		wide, err := strconv.ParseUint(digits, 16, 64)
		bits = f.narrow(wide)
		return bits, err == nil && f.widen(bits) == wide
	}
	if bits, ok = f.parseNonFinite(text); ok {
		return bits, true
	}
	// Rounding a float through a double would round twice.
	x, err := strconv.ParseFloat(text, max(f.width(), 32))
	return f.narrow(math.Float64bits(x)), (err == nil || math.IsInf(x, 0) && f.width() == 64) && strings.ContainsAny(text, ".pP")
}

func (f floatFormat) width() int { return int(1 + f.exponent + f.fraction) }

func (f floatFormat) parseBits(digits string) (uint64, bool) {
	bits, err := strconv.ParseUint(digits, 16, f.width())
	return bits, err == nil
}

func (f floatFormat) parseNonFinite(text string) (bits uint64, ok bool) {
	switch text[0] {
	case '-':
		bits = f.signBit()
	case '+':
	default:
		return 0, false
	}
	name, digits, _ := strings.Cut(strings.TrimSuffix(text[1:], ")"), "(0x")
	payload, err := strconv.ParseUint(digits, 16, int(f.fraction-1))
	switch name {
	case "inf":
		return bits | f.infinity(), true
	case "qnan":
		return bits | f.quietNaN(), true
	case "nan":
		return bits | f.quietNaN() | payload, err == nil
	case "snan":
		return bits | f.infinity() | payload, err == nil && payload != 0
	}
	return 0, false
}

// appendFloat writes six decimals where they are exact, which every version reads alike, and
// otherwise the bits. LLVM 23 deprecates the hexadecimal forms of its predecessors.
func appendFloat(out []byte, t *types.FloatType, bits uint64, version int) []byte {
	format := mustFormat(t)
	wide := format.widen(bits)
	x := math.Float64frombits(wide)
	decimal := strconv.FormatFloat(x, 'e', 6, 64)
	switch back, err := strconv.ParseFloat(decimal, 64); {
	case err == nil && back == x && !math.IsInf(x, 0) && t.Kind != types.FloatKindHalf:
		return append(out, decimal...)
	case version >= 23:
		return fmt.Appendf(out, "f0x%0*X", format.width()/4, bits)
	case t.Kind == types.FloatKindHalf:
		return fmt.Appendf(out, "0xH%04X", bits)
	}
	return fmt.Appendf(out, "0x%016X", wide)
}
