package slp

import (
	"slices"

	"llopt/internal/vectorizer/expr"
)

// A registerKind says how a register gets its value.
type registerKind int

const (
	operationRegister registerKind = iota // the operation of its lanes, on operands
	negatedRegister                       // its operand, with the signs of some floats inverted
	builtRegister                         // scalars, inserted one by one or broadcast
	inductionRegister                     // the sum of its two operands
	shuffledRegister                      // sources
	loadedRegister                        // windows
	maskedRegister                        // one window, in the lanes of its operand
	carriedRegister                       // a variable
)

// A register is 128 bits of a program.
type register struct {
	kind     registerKind
	laneType expr.Type
	lanes    []*expr.Node // nil where a lane does not matter
	operands []*register
	sources  []sourceByte
	windows  []window // of equal size, one after another
}

// A home is the lane of a register in which a node is computed.
type home struct {
	register *register
	lane     int
}

func countLanes(t expr.Type) int { return registerBits / t.Bits }

// dropHoles may return lanes itself.
func dropHoles(lanes []*expr.Node) []*expr.Node {
	if !slices.Contains(lanes, nil) {
		return lanes
	}
	return slices.DeleteFunc(slices.Clone(lanes), func(n *expr.Node) bool { return n == nil })
}

// mapLanes leaves holes as they are.
func mapLanes(lanes []*expr.Node, get func(n *expr.Node) *expr.Node) []*expr.Node {
	return expr.MapAll(lanes, func(n *expr.Node) *expr.Node {
		if n == nil {
			return nil
		}
		return get(n)
	})
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}
