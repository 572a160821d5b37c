package codegen

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
	"llopt/internal/vectorizer/lookup"
)

// A tableFitter writes the code that reads one table. That reads no entry outside the range.
type tableFitter struct {
	*ReplacementWriter
	tableInput
}

// parameterValues gives the values of a model's parameters.
type parameterValues = map[*expr.Node]irbuild.Value

func newTableFitter(b *ReplacementWriter, input tableInput) *tableFitter {
	if t := input.table; t.Model == lookup.Clamp { // the others have a byte as their index
		b.Require(b.ByConst(expr.ULt, b.Sub(input.last, input.first), lookup.MaxBytes/t.Type.Bytes()))
	}
	return &tableFitter{b, input}
}

// loadEntries reads vf entries. Those that the program does not read may be uninitialized.
func (f *tableFitter) loadEntries(index irbuild.Value, vf irbuild.VF) irbuild.Value {
	t := f.table
	address := f.Binary(expr.PtrAdd, f.start, f.ByConst(expr.Mul, index, t.Type.Bytes()))
	return f.Freeze(f.Load(t.Type, vf, irbuild.Memory{Pointer: address, Align: t.GetAlignment()}, nil))
}

// loadWord returns an entry in 32 bits. Only bytes are taken to be unsigned.
func (f *tableFitter) loadWord(index irbuild.Value) irbuild.Value {
	if f.table.Type == expr.I8 {
		return f.Cast(expr.ZExt, f.loadEntries(index, irbuild.Scalar), expr.I32)
	}
	return f.Resize(expr.SExt, f.loadEntries(index, irbuild.Scalar), expr.I32)
}

// requireBits requires -2^bits <= x < 2^bits.
func (f *tableFitter) requireBits(x irbuild.Value, bits int) {
	f.Require(f.ByConst(expr.ULt, f.ByConst(expr.Add, x, 1<<bits), 2<<bits))
}

// probe tests a necessary condition of the model.
func (f *tableFitter) probe() {
	if f.table.Model == lookup.Clamp {
		f.fitClamp()
		return
	}
	step := f.ByConst(expr.LShr, f.Sub(f.last, f.first), 1)
	middle := f.Add(f.first, step)
	curvature := f.Sub(f.Add(f.loadWord(f.first), f.loadWord(f.Add(middle, step))), f.ByConst(expr.Shl, f.loadWord(middle), 1))
	if f.table.Model == lookup.Affine {
		f.Require(f.ByConst(expr.Eq, curvature, 0))
	} else {
		f.Require(f.ByConst(expr.ULt, f.ByConst(expr.Add, curvature, 1), 3))
	}
}

// fit returns parameters within the ranges that the model's nodes have. They need not match the table.
func (f *tableFitter) fit() parameterValues {
	var slope, firstLine irbuild.Value
	switch f.table.Model {
	case lookup.Clamp:
		return f.fitClamp()
	case lookup.Rounded:
		slope, firstLine = f.fitRoundedLine()
	case lookup.Affine:
		firstLine = f.loadWord(f.first)
		slope = f.Sub(f.loadWord(f.Binary(expr.SMin, f.ByConst(expr.Add, f.first, 1), f.last)), firstLine)
	}
	intercept := f.Sub(firstLine, f.Mul(slope, f.Cast(expr.Trunc, f.first, expr.I32)))
	f.requireBits(slope, lookup.MaxSlopeBits)
	f.requireBits(intercept, lookup.MaxInterceptBits)
	return parameterValues{f.table.Slope: slope, f.table.Intercept: intercept}
}

// fitClamp finds by binary search the last entry that equals the first. It requires that a slope of 1 from there reaches the last.
func (f *tableFitter) fitClamp() parameterValues {
	t := f.table
	base, top := f.loadEntries(f.first, irbuild.Scalar), f.loadEntries(f.last, irbuild.Scalar)
	start, count := f.Declare("start", f.first), f.Declare("count", f.ByConst(expr.Add, f.Sub(f.last, f.first), 1))
	f.writeWhile(func() irbuild.Value {
		half := f.ByConst(expr.LShr, f.Get(count), 1)
		middle := f.Add(f.Get(start), half)
		f.Set(start, f.Select(f.Binary(expr.Eq, f.loadEntries(middle, irbuild.Scalar), base), middle, f.Get(start)))
		f.Set(count, f.Sub(f.Get(count), half))
		return f.Binary(expr.ULt, irbuild.Index(1), f.Get(count))
	})
	rise := f.Sub(top, base)
	end := f.Add(f.Get(start), f.Cast(expr.ZExt, rise, expr.I64))
	f.Require(f.Not(f.Binary(expr.SLt, f.last, end)))
	f.Require(f.Binary(expr.Eq, f.loadEntries(end, irbuild.Scalar), top))
	intercept := f.Cast(expr.Trunc, f.Sub(irbuild.Index(0), f.Get(start)), t.GetLineType())
	return parameterValues{t.Slope: irbuild.ConstLike(intercept, 1), t.Intercept: intercept, t.Base: base, t.Rise: rise}
}

// fitRoundedLine returns a slope, and the line's value at the first index.
//
// A slope fits if the residuals, (entry << FractionBits) - slope * j at the index first + j, span less than one unit. Their span is convex
// in the slope, so Newton's method reaches such a slope from one side: each step just satisfies the two entries that were furthest apart.
func (f *tableFitter) fitRoundedLine() (slope, firstLine irbuild.Value) {
	const maxStepCount, unit, indexBits = 8, 1 << lookup.FractionBits, 8
	word := func(c int64) irbuild.Value { return irbuild.Const(expr.I32, irbuild.Scalar, c) }
	firstUnits := f.ByConst(expr.Shl, f.loadWord(f.first), lookup.FractionBits)
	distance := f.ByConst(expr.SMax, f.Cast(expr.Trunc, f.Sub(f.last, f.first), expr.I32), 1)
	next := f.Declare("slope", f.Binary(expr.SDiv, f.Sub(f.ByConst(expr.Shl, f.loadWord(f.last), lookup.FractionBits), firstUnits), distance))
	stepCount := f.Declare("steps", word(0))
	f.writeWhile(func() irbuild.Value {
		slope = f.Get(next)
		// Each key is a residual, less that of the first entry, above j.
		keys := f.reduceEntries(f.ByConst(expr.Shl, firstUnits, indexBits), f.ByConst(expr.Add, f.ByConst(expr.Shl, slope, indexBits), -1),
			func(line, entries irbuild.Value) irbuild.Value {
				return f.Sub(f.ByConst(expr.Shl, f.Resize(expr.ZExt, entries, expr.I32), lookup.FractionBits+indexBits), line)
			}, expr.I32, expr.SMin, expr.SMax)
		least, greatest := f.ByConst(expr.AShr, keys[0], indexBits), f.ByConst(expr.AShr, keys[1], indexBits)
		firstLine = f.Add(firstUnits, greatest)
		excess := f.ByConst(expr.Add, f.Sub(greatest, least), 1-unit)
		f.Require(f.ByConst(expr.SLt, excess, 2*unit))
		isLoose := f.Binary(expr.SLt, word(0), excess)
		f.If(isLoose, func() {
			gap := f.Sub(f.ByConst(expr.And, keys[1], 1<<indexBits-1), f.ByConst(expr.And, keys[0], 1<<indexBits-1))
			change := f.ByConst(expr.Add, f.Binary(expr.UDiv, f.ByConst(expr.Add, excess, -1), f.ByConst(expr.UMax, f.Call("abs", expr.I32, gap), 1)), 1)
			f.Set(next, f.Select(f.ByConst(expr.SLt, gap, 0), f.Sub(slope, change), f.Add(slope, change)))
		})
		f.Set(stepCount, f.ByConst(expr.Add, f.Get(stepCount), 1))
		return f.And(isLoose, f.ByConst(expr.ULt, f.Get(stepCount), maxStepCount))
	})
	return slope, firstLine
}

// verify requires that the model gives every entry of the range.
func (f *tableFitter) verify(parameters parameterValues) {
	t, g := f.table, f.plan.Graph
	slope := parameters[t.Slope]
	firstLine := f.Add(f.Mul(slope, f.Cast(expr.Trunc, f.first, t.GetLineType())), parameters[t.Intercept])
	lineNode := lookup.NewParameter(g, "line", t.GetLineType())
	model := t.ApplyModel(g, lineNode)
	differences := f.reduceEntries(firstLine, slope, func(line, entries irbuild.Value) irbuild.Value {
		_, vf := irbuild.GetElementAndVF(line)
		var evaluate func(n *expr.Node) irbuild.Value
		evaluate = func(n *expr.Node) irbuild.Value {
			switch {
			case n == lineNode:
				return line
			case n.Op == expr.Const:
				return irbuild.Const(n.Type, vf, n.Aux)
			case n.Op == expr.LiveIn:
				return f.Splat(parameters[n], vf)
			}
			return f.Apply(n, expr.MapAll(n.Args, evaluate)...)
		}
		return f.Binary(expr.Xor, evaluate(model), entries)
	}, t.Type, expr.Or)
	f.Require(f.ByConst(expr.Eq, differences[0], 0))
}

// reduceEntries returns the reduction by each of ops of what compute gives, with the type t, for each entry of the
// range and the value of a line there. A vector loop takes the entries that fill a register, and a scalar loop the rest.
func (f *tableFitter) reduceEntries(firstLine, slope irbuild.Value, compute func(line, entries irbuild.Value) irbuild.Value, t expr.Type, ops ...expr.Op) (results values) {
	lineType := f.table.GetLineType()
	for _, op := range ops {
		results = append(results, irbuild.Const(t, irbuild.Scalar, op.Identity(t)))
	}
	position := f.Declare("position", f.first)
	for _, vf := range []irbuild.VF{irbuild.Fixed(f.Target.RegisterBits / lineType.Bits), irbuild.Scalar} {
		isVector, lastStart := vf != irbuild.Scalar, f.ByConst(expr.Add, f.last, int64(1-vf.Min))
		hasMore := func() irbuild.Value { return f.Not(f.Binary(expr.SLt, lastStart, f.Get(position))) }
		start := f.Splat(f.Add(firstLine, f.Mul(slope, f.Cast(expr.Trunc, f.Sub(f.Get(position), f.first), lineType))), vf)
		if isVector {
			start = f.Add(start, f.Mul(f.Splat(slope, vf), f.StepVector(lineType, vf, 0)))
		}
		line, step := f.Declare("line", start), f.Splat(f.ByConst(expr.Mul, slope, int64(vf.Min)), vf)
		var partials irbuild.Variables
		for _, result := range results {
			partials = append(partials, f.Declare("partial", f.Splat(result, vf)))
		}
		f.If(hasMore(), func() {
			f.writeWhile(func() irbuild.Value {
				computed := compute(f.Get(line), f.loadEntries(f.Get(position), vf))
				for i, op := range ops {
					f.Set(partials[i], f.Binary(op, f.Get(partials[i]), computed))
				}
				f.Set(line, f.Add(f.Get(line), step))
				f.Set(position, f.ByConst(expr.Add, f.Get(position), int64(vf.Min)))
				return hasMore()
			})
		})
		for i, op := range ops {
			if results[i] = f.Get(partials[i]); isVector {
				results[i] = f.ReduceBy(op, results[i])
			}
		}
	}
	return results
}

// writeWhile repeats body while the condition that it returns holds.
func (f *tableFitter) writeWhile(body func() (repeats irbuild.Value)) {
	header := f.NewBlock("table.body")
	f.Enter(header)
	f.plan.writeLatch(f.Builder, body(), header, f.NewBlock("table.after"), Done)
}
