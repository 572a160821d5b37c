package cost

import "strings"

// port is a kind of vector execution port.
type port int

const (
	aluPort port = iota
	shufflePort
	multiplyPort
	dividerPort
)

// An operation is a class of instructions that cost the same.
type operation struct {
	row         string // of the target's cost table
	port        port
	scalarSlots float64
	latency     float64
}

// operations is keyed by opcode or intrinsic name, and by row.
var operations = func() map[string]operation {
	all := map[string]operation{}
	for _, class := range []struct {
		names string
		operation
	}{
		{"sub and or xor fneg fabs stepvector vscale", operation{"add", aluPort, 1, 1}},
		{"", operation{"mul", multiplyPort, 1, 3}},
		{"shl lshr", operation{"shift", aluPort, 1, 1}},
		{"", operation{"signedproduct", multiplyPort, 1, 3}}, // of 32 bits, in 64
		{"", operation{"ashr", aluPort, 1, 1}},
		{"", operation{"varshift", aluPort, 1, 1}},
		{"udiv sdiv urem srem", operation{"div", dividerPort, 1, 14}},
		{"", operation{"constdiv", aluPort, 4, 7}},
		{"smin smax umin umax", operation{"minmax", aluPort, 2, 1.5}},
		{"", operation{"abs", aluPort, 2, 1.5}},
		{"sadd.sat ssub.sat uadd.sat usub.sat", operation{"sat", aluPort, 3, 2}},
		{"icmp get.active.lane.mask", operation{"compare", aluPort, 0.5, 1}},
		{"", operation{"ult", aluPort, 0.5, 1}},
		{"", operation{"select", aluPort, 1.5, 1}},
		{"", operation{"trunc", shufflePort, 0, 1}},
		{"zext sext", operation{"extend", shufflePort, 0.3, 1}},
		{"fsub", operation{"fadd", aluPort, 1, 3}},
		{"", operation{"fmul", multiplyPort, 1, 3}},
		{"", operation{"fmuladd", multiplyPort, 1, 4}},
		{"", operation{"fma", multiplyPort, 1, 4}},
		{"", operation{"fdiv", dividerPort, 1, 11}},
		{"", operation{"sqrt", dividerPort, 1, 15}},
		{"", operation{"frem", aluPort, 100, 50}},
		{"is.fpclass", operation{"fcmp", aluPort, 1, 2}},
		{"fptosi sitofp lrint llrint", operation{"convert", multiplyPort, 2, 4}},
		{"fptoui uitofp", operation{"uconvert", aluPort, 2, 4}},
		{"fpext fptrunc", operation{"fconvert", shufflePort, 1, 4}},
		{"fptoui.sat", operation{"fptosi.sat", aluPort, 6, 8}},
		{"maxnum", operation{"minnum", aluPort, 3, 4}},
		{"maximum minimumnum maximumnum", operation{"minimum", aluPort, 7, 6}},
		{"floor ceil rint nearbyint roundeven", operation{"rounding", aluPort, 1, 4}},
		{"lround llround", operation{"round", aluPort, 4, 8}},
		{"", operation{"copysign", aluPort, 2, 2}},
		{"", operation{"ctpop", aluPort, 1, 2}},
		{"", operation{"ctlz", aluPort, 1, 2}},
		{"", operation{"cttz", aluPort, 1, 2}},
		{"", operation{"bswap", shufflePort, 1, 1}},
		{"", operation{"bitreverse", aluPort, 12, 6}},
		{"fshl fshr", operation{"rotate", aluPort, 1, 1}},
		{"vector.reverse vector.splice vector.splice.left vector.splice.right", operation{"shuffle", shufflePort, 1, 2}},
		// The classes of target intrinsics.
		{"", operation{"dot", multiplyPort, 1, 3}},
		{"", operation{"permute", shufflePort, 1, 1}},
		{"", operation{"control", aluPort, 10, 10}},
		{"", operation{"softfloat", aluPort, 16, 10}}, // a call that converts a half or a bfloat
		{"powi", operation{"call", aluPort, 60, 30}},
	} {
		for name := range strings.FieldsSeq(class.row + " " + class.names) {
			all[name] = class.operation
		}
	}
	return all
}()

// getDividerCycles returns how long a division or a square root holds the divider.
// A vector of floats takes no longer than one float, up to 256 bits.
func getDividerCycles(isFloat bool, elementBits, vectorBits int) float64 {
	switch {
	case !isFloat:
		return 4 + float64(elementBits)/16
	case elementBits == 64:
		return 5 * max(1, float64(vectorBits)/384)
	}
	return 3.5 * max(1, float64(vectorBits)/384)
}

func (p port) use(slots float64) Usage {
	switch p {
	case shufflePort:
		return Usage{Shuffles: slots}
	case multiplyPort:
		// A sequence of several instructions has few multiplications among them.
		return Usage{Multiplies: min(slots, 1+slots/3), Vector: slots - min(slots, 1+slots/3)}
	default:
		return Usage{Vector: slots}
	}
}
