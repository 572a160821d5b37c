package codegen

import (
	"maps"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/lookup"
	"llopt/internal/vectorizer/vplan"
)

// This file writes the checks for the models of run-time tables. Each may go to the original code.
//
//	probe ──▶ [ scan the indices ──▶ fit ──▶ verify ] for each stage ──▶ the plan's loops
//
// Only the verification decides whether a model is used. The probe makes most failures cheap.

// An indexRange holds the first and the last of some 64-bit indices.
type indexRange struct{ first, last irbuild.Value }

type rangeVariable struct{ first, last irbuild.Variable }

func declareRange(b *irbuild.Builder, r indexRange) rangeVariable {
	return rangeVariable{b.Declare("first", r.first), b.Declare("last", r.last)}
}

func (v rangeVariable) get(b *irbuild.Builder) indexRange {
	return indexRange{b.Get(v.first), b.Get(v.last)}
}

func (v rangeVariable) set(b *irbuild.Builder, r indexRange) {
	b.Set(v.first, r.first)
	b.Set(v.last, r.last)
}

func (r indexRange) union(b *irbuild.Builder, other indexRange) indexRange {
	if r.first == nil {
		return other
	}
	return indexRange{b.Binary(expr.SMin, r.first, other.first), b.Binary(expr.SMax, r.last, other.last)}
}

func (w *planWriter) writeTableChecks() {
	if len(w.TableChecks) == 0 {
		return
	}
	b := *w.b
	b.Target = w.Target.Fixed
	out := &ReplacementWriter{&b, w}
	samples := w.writeProbe(out)
	for _, check := range w.TableChecks {
		var inputs []tableInput
		for i, r := range w.writeRanges(out, check, samples) {
			inputs = append(inputs, tableInput{check.Tables[i], out.Evaluate(check.Tables[i].Start), r})
		}
		for _, batch := range groupBatches(inputs) {
			maps.Copy(w.preheader.values, writeBatch(out, batch, func(input tableInput) parameterValues {
				if check.Estimates != nil {
					input.start = b.HidePointer(input.start)
				}
				fitter := newTableFitter(out, input)
				parameters := fitter.fit()
				fitter.verify(parameters)
				return parameters
			}))
		}
		// What is computed from the parameters must come after them.
		w.preheader.Builder.Block = b.Block
		for _, input := range inputs {
			t := input.table
			w.preheader.values[t.First], w.preheader.values[t.Last] = input.first, input.last
			if !t.IsUnmodified.IsTrue() {
				out.Require(w.preheader.Evaluate(t.IsUnmodified))
			}
		}
	}
	w.b.Block, w.preheader.Builder.Block = b.Block, b.Block
}

// writeProbe tests each table at a few entries of the range that some evenly spaced iterations read, and returns those ranges.
func (w *planWriter) writeProbe(b *ReplacementWriter) map[*lookup.Table]indexRange {
	var tables []*lookup.Table
	var sampled []rangeVariable
	for _, check := range w.TableChecks {
		for _, t := range check.Tables {
			tables, sampled = append(tables, t), append(sampled, declareRange(b.Builder, indexRange{irbuild.Index(expr.I64.Max()), irbuild.Index(expr.I64.Min())}))
		}
	}
	tripCount := b.Evaluate(w.Scalar.TripCount)
	step := b.ByConst(expr.Add, b.ByConst(expr.UDiv, tripCount, lookup.SampleCount), 1)
	b.WriteLoop(b.ByConst(expr.LShr, step, 1), b.ByConst(expr.Add, tripCount, -1), step, func(position irbuild.Value) {
		it := w.newIteration(b.Builder, position)
		for i, t := range tables {
			r := sampled[i].get(b.Builder)
			for _, access := range t.Accesses {
				r = r.union(b.Builder, indexRange{it.Scalar(access.Index), it.Scalar(access.Index)})
			}
			sampled[i].set(b.Builder, r)
		}
	})
	samples := map[*lookup.Table]indexRange{}
	for i, t := range tables {
		samples[t] = sampled[i].get(b.Builder)
		newTableFitter(b, tableInput{t, b.Evaluate(t.Start), samples[t]}).probe()
	}
	return samples
}

// writeRanges returns, for each of the check's tables, a range that can be read and that holds the index of every iteration.
func (w *planWriter) writeRanges(b *ReplacementWriter, check vplan.TableCheck, samples map[*lookup.Table]indexRange) (ranges []indexRange) {
	if check.Estimates == nil {
		return w.writeScan(b.Builder, check)
	}
	var variables []rangeVariable
	var isMapped irbuild.Value
	for i, t := range check.Tables {
		estimate, size := indexRange{b.Evaluate(check.Estimates[i].Lo), b.Evaluate(check.Estimates[i].Hi)}, t.Type.Bytes()
		sharesPage := func(index, sample irbuild.Value, offset int64) irbuild.Value {
			start := b.Evaluate(w.Graph.Plus(w.Graph.AsInt(t.Start), offset))
			getAddress := func(index irbuild.Value) irbuild.Value { return b.Add(start, b.ByConst(expr.Mul, index, size)) }
			return b.ByConst(expr.ULt, b.Binary(expr.Xor, getAddress(index), getAddress(sample)), irbuild.PageBytes)
		}
		isMapped = b.And(isMapped, b.And(sharesPage(estimate.first, samples[t].first, 0), sharesPage(estimate.last, samples[t].last, size-1)))
		variables = append(variables, declareRange(b.Builder, estimate))
	}
	b.If(b.Not(isMapped), func() {
		for i, r := range w.writeScan(b.Builder, check) {
			variables[i].set(b.Builder, r)
		}
	})
	for _, v := range variables {
		ranges = append(ranges, v.get(b.Builder))
	}
	return ranges
}

// writeScan returns the range of each of the check's tables over all iterations.
func (w *planWriter) writeScan(b *irbuild.Builder, check vplan.TableCheck) (ranges []indexRange) {
	scan := w.newPreludeWriter(b, check.Plan)
	limit := w.preheader.Evaluate(w.Scalar.TripCount)
	scan.writeLoops(limit, limit)
	for _, t := range check.Tables {
		var r indexRange
		for _, access := range t.Accesses {
			bounds := check.Bounds[access.ModeledIndex]
			getIndex := func(phi *expr.Node) irbuild.Value { return b.Cast(bounds.Extension, b.Get(scan.state[phi]), expr.I64) }
			r = r.union(b, indexRange{getIndex(bounds.Least), getIndex(bounds.Greatest)})
		}
		ranges = append(ranges, r)
	}
	return ranges
}
