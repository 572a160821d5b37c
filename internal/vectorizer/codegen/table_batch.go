package codegen

import (
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/lookup"
)

// A color conversion has up to nine tables with one model. They form a batch, and a loop runs one copy of the code that fits and
// verifies them. Its inputs and results are vectors that shift by one lane in each iteration: arrays in the frame would
// give the function a stack protector.

// A tableInput is what the fit of one table starts from.
type tableInput struct {
	table *lookup.Table
	start irbuild.Value // the address of the entry with index 0
	indexRange
}

// groupBatches returns the inputs, grouped by the code that their tables need.
func groupBatches(inputs []tableInput) (batches [][]tableInput) {
	for _, input := range inputs {
		t := input.table
		i := slices.IndexFunc(batches, func(batch []tableInput) bool {
			other := batch[0].table
			return other.Model == t.Model && other.Type == t.Type && other.GetAlignment() == t.GetAlignment()
		})
		if i < 0 {
			i, batches = len(batches), append(batches, nil)
		}
		batches[i] = append(batches[i], input)
	}
	return batches
}

// writeBatch returns the parameters that fit gives for each table of the batch. It calls fit once.
func writeBatch(b *ReplacementWriter, batch []tableInput, fit func(tableInput) parameterValues) parameterValues {
	if len(batch) == 1 {
		return fit(batch[0])
	}
	count, vf, table := len(batch), irbuild.Fixed(len(batch)), batch[0].table
	// shiftLanes drops the first lane of the vector in v, and makes last its last lane.
	shiftLanes := func(v irbuild.Variable, last irbuild.Value) {
		b.Set(v, b.Shuffle(b.Get(v), b.Splat(last, vf), count, func(lane int) int { return lane + 1 }))
	}
	declareInput := func(t expr.Type, get func(input tableInput) irbuild.Value) irbuild.Variable {
		return b.Declare("inputs", b.BuildVector(t, vf, func(lane int) irbuild.Value { return get(batch[lane]) }))
	}
	popInput := func(v irbuild.Variable) irbuild.Value {
		first := b.ExtractLane(b.Get(v), 0)
		shiftLanes(v, first)
		return first
	}
	starts := declareInput(expr.Pointer, func(input tableInput) irbuild.Value { return input.start })
	firsts := declareInput(expr.I64, func(input tableInput) irbuild.Value { return input.first })
	lasts := declareInput(expr.I64, func(input tableInput) irbuild.Value { return input.last })
	var results irbuild.Variables
	for _, parameter := range table.ListParameters() {
		results = append(results, b.Declare("parameters", irbuild.Const(parameter.Type, vf, 0)))
	}
	b.WriteLoop(irbuild.Index(1), irbuild.Index(int64(count)), irbuild.Index(1), func(irbuild.Value) {
		fitted := fit(tableInput{table, popInput(starts), indexRange{popInput(firsts), popInput(lasts)}})
		for i, parameter := range table.ListParameters() {
			shiftLanes(results[i], fitted[parameter])
		}
	})
	parameters := parameterValues{}
	for lane, input := range batch {
		for i, parameter := range input.table.ListParameters() {
			parameters[parameter] = b.ExtractLane(b.Get(results[i]), lane)
		}
	}
	return parameters
}
