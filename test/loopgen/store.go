package loopgen

import "fmt"

// A laneStore writes the stores of one output of an image program, with the same control flow in every lane.
type laneStore struct {
	*imageGenerator
	value, alternative, condition formula
	control                       control
	operandOffset                 int // lets the outputs of one lane start from different operands
	keepLive                      func(term)
}

type control int

const (
	unconditional    control = iota
	accumulating             // adds to the element, so it is also loaded
	conditionalStore         // if (c) element = value;
	branching                // if (c) v = value; else v = alternative; with the loads inside the branches
	boundedLoad              // the loads happen only in the first lanes, by a run-time count
)

func (g *imageGenerator) newLaneStore(t scalar) *laneStore {
	s := &laneStore{
		imageGenerator: g, value: g.newStoredFormula(t), alternative: g.newFormula(g.IntN(2)), condition: g.newFormula(0),
		operandOffset: g.choose(0, 0, 0, 1), keepLive: g.newLiveOut(),
	}
	if g.chance(30) {
		s.control = g.choose(accumulating, conditionalStore, conditionalStore, branching, branching, boundedLoad)
	}
	return s
}

// prepare emits a lane's computation, and returns the statement that stores the result to element.
func (s *laneStore) prepare(element string, lane int, readOperand func(index int) term) string {
	readShifted := func(index int) term { return readOperand(index + s.operandOffset) }
	var value term
	switch s.control {
	case branching:
		value = s.writeBranches(s.evaluateCondition(s.condition, lane, readOperand), lane, readShifted, func(index int) term { return readShifted(index + 1) })
	case boundedLoad:
		value = s.writeBranches(fmt.Sprint(lane, " < m"), lane, readShifted, func(int) term { return s.coefficients[0] })
	default:
		value = s.bind(s.evaluate(s.value, lane, readShifted))
	}
	s.keepLive(value)
	switch s.control {
	case accumulating:
		return fmt.Sprintf("%s += (u32)%s;", element, value)
	case conditionalStore:
		return fmt.Sprintf("if (%s) %s = %s;", s.declareLocal(i32, s.evaluateCondition(s.condition, lane, readOperand)), element, value)
	}
	return fmt.Sprintf("%s = %s;", element, value)
}

func (s *laneStore) writeBranches(condition string, lane int, readIfTrue, readIfFalse func(index int) term) term {
	result := newTerm(i32, s.declareLocal(i32, "0"))
	s.nest("if ("+condition+")", func() { s.emitf("%s = %s;", result, s.evaluate(s.value, lane, readIfTrue)) })
	s.nest("else", func() { s.emitf("%s = %s;", result, s.evaluate(s.alternative, lane, readIfFalse)) })
	return result
}
