package loopgen

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
)

// A term is a C expression of type int that needs no parentheses, with bounds on its value.
// The operations on terms use signed arithmetic only where the bounds exclude overflow. So a
// program is defined on every input, and still has the nsw flags that narrowing relies on.
type term struct {
	text      string
	low, high int64
}

func (t term) String() string { return t.text }

func newConstant(n int64) term {
	if n < 0 {
		return term{fmt.Sprintf("(%d)", n), n, n}
	}
	return term{strconv.FormatInt(n, 10), n, n}
}

// newTerm returns an expression that may have any value of type t, which is i32 or narrower.
func newTerm(t scalar, text string) term {
	if t.signed {
		return term{text, -1 << (t.bits - 1), 1<<(t.bits-1) - 1}
	}
	return term{text, 0, 1<<t.bits - 1}
}

func (t term) fits(to scalar) bool {
	limits := newTerm(to, "")
	return t.low >= limits.low && t.high <= limits.high
}

// truncate converts t to a type that is i32 or narrower.
func (t term) truncate(to scalar) term {
	text := fmt.Sprintf("(%s)%s", to, t)
	if t.fits(to) {
		return term{text, t.low, t.high}
	}
	return newTerm(to, text)
}

// countBits returns the least n for which t is in [-2^n, 2^n).
func (t term) countBits() int { return bits.Len64(uint64(max(t.high, -t.low-1, 0))) }

// apply returns `t op other`, for one of + - * & | ^. It wraps if the result may exceed int.
func (t term) apply(op string, other term) term {
	result := term{text: fmt.Sprintf("(%s %s %s)", t, op, other)}
	switch op {
	case "+":
		result.low, result.high = t.low+other.low, t.high+other.high
	case "-":
		result.low, result.high = t.low-other.high, t.high-other.low
	case "*":
		a, b, c, d := t.low*other.low, t.low*other.high, t.high*other.low, t.high*other.high
		result.low, result.high = min(a, b, c, d), max(a, b, c, d)
	default:
		result.high = 1<<max(t.countBits(), other.countBits()) - 1
		if op == "&" && other.low >= 0 {
			result.high = other.high
		} else if t.low < 0 || other.low < 0 {
			result.low = -result.high - 1
		}
	}
	if !result.fits(i32) {
		return newTerm(i32, fmt.Sprintf("(i32)((u32)%s %s (u32)%s)", t, op, other))
	}
	return result
}

func (t term) applyConstant(op string, n int64) term { return t.apply(op, newConstant(n)) }

// shiftRight shifts arithmetically, by a count in [0, 31].
func (t term) shiftRight(count term) term {
	return term{fmt.Sprintf("(%s >> %s)", t, count), min(t.low>>count.low, t.low>>count.high), max(t.high>>count.low, t.high>>count.high)}
}

// shiftLeft shifts by a count in [0, 31]. C does not define it for a negative int.
func (t term) shiftLeft(count term) term {
	if t.low < 0 || t.high<<count.high > math.MaxInt32 {
		return newTerm(i32, fmt.Sprintf("(i32)((u32)%s << %s)", t, count))
	}
	return term{fmt.Sprintf("(%s << %s)", t, count), t.low << count.low, t.high << count.high}
}

// scaleTo shifts t right, if necessary, into [-2^bitCount, 2^bitCount).
func (t term) scaleTo(bitCount int) term {
	if excess := t.countBits() - bitCount; excess > 0 {
		return t.shiftRight(newConstant(int64(excess)))
	}
	return t
}

func selectTerm(condition string, a, b term) term {
	return term{fmt.Sprintf("(%s ? %s : %s)", condition, a, b), min(a.low, b.low), max(a.high, b.high)}
}
