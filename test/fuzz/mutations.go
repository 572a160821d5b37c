package fuzz

const engine = "internal/vectorizer/"

// costModelSpace lets the cost model choose, on targets without fast masked stores. A forced VF has no clamped loop and is not interleaved.
var costModelSpace = Space{
	Targets: []string{"x86-64", "x86-64-v3"}, Versions: []int{22}, CFlags: []string{"-O1"}, Flags: []string{""}, Routes: []string{routeIR}, Checkers: []string{"plain"},
}

// packingSpace vectorizes every legal loop and packs every legal block, for a target that has the instruction of each idiom.
var packingSpace = Space{
	Targets: []string{"x86-64-v3"}, Versions: []int{22}, CFlags: []string{"-O1"}, Flags: []string{"-vector-width=8"}, Routes: []string{routeIR}, Checkers: []string{"plain"},
}

// restructuringSpace gives llopt scalar loops as a build does, and lets the cost model choose.
var restructuringSpace = Space{
	Targets: []string{"x86-64-v3"}, Versions: []int{22}, CFlags: []string{"-O2"}, Flags: []string{""}, Routes: []string{"cc"}, Checkers: []string{"plain"},
}

// nestSpace keeps the inner loops rolled, and has the tile with the fewest columns that needs no emulator.
var nestSpace = Space{
	Targets: []string{"x86-64-v3"}, Versions: []int{22}, CFlags: []string{"-O1"}, Flags: []string{""}, Routes: []string{routeIR}, Checkers: []string{"plain"},
}

// idiomSpace has carry-less multiplication on any recent x86-64 machine, and lets the cost model choose.
var idiomSpace = Space{
	Targets: []string{"native"}, Versions: []int{22}, CFlags: []string{"-O1"}, Flags: []string{""}, Routes: []string{routeIR}, Checkers: []string{"plain"},
}

// Mutations lists the checks that `scripts/fuzz mutate` disables. Each leaves llopt writing
// valid IR, so that only running the program can show the mistake.
var Mutations = []Mutation{
	{
		Name: "overlap", File: engine + "legality/overlap_check.go", // arrays that overlap at run time
		Old: "r.OverlapChecks = append(r.OverlapChecks, check)", New: "",
		Space: packingSpace, Kinds: []string{"store"},
	},
	{
		Name: "crc-linearity", File: engine + "idiom/affine.go", // a constant table with one wrong entry
		Old: "if !ok || current^previous != columns[variable] {", New: "if !ok {",
		Space: idiomSpace, Kinds: []string{"crc"},
	},
	{
		Name: "crc-state", File: engine + "idiom/crc_fold.go", // a first state that no input leads to
		Old: "if *c.toResidual != (matrix{}) {", New: "if false {",
		Space: idiomSpace, Kinds: []string{"crc"},
	},
	{
		Name: "crc-table-entries", File: engine + "idiom/crc_table_write.go", // a table that is no CRC's at run time
		Old: "w.If(c.writeTableTest(w, modulus), func() {", New: "w.If(nil, func() {",
		Space: idiomSpace, Kinds: []string{"crc"},
	},
	{
		Name: "crc-high-bits", File: engine + "idiom/crc_table.go", // a state that is wider than its CRC
		Old: "int64(c.carried[0].Phi.Type.Bits-c.width+7) / 8", New: "0",
		Space: idiomSpace, Kinds: []string{"crc"},
	},
	{
		Name: "idiom-overlap", File: engine + "idiom/overlap.go", // the input of a fill, a bitmap or a histogram is also its output
		Old: "return m.Assume(assumptions)", New: "return m.Loop",
		Space: idiomSpace, Kinds: []string{"match-copy", "bitmap-update", "small-histogram"},
	},
	{
		Name: "copy-distance", File: engine + "idiom/copy.go", // a copy from after its destination, or from far before it
		Old: "g.And(m.hasIterations(minCount), g.ByConst(expr.ULt, excess, limit))", New: "g.And(m.hasIterations(minCount), g.ByConst(expr.SLt, excess, limit))",
		Space: idiomSpace, Kinds: []string{"match-copy"},
	},
	{
		Name: "bitmap-flag", File: engine + "idiom/bitmap.go", // a byte that is neither 0 nor 1
		Old: "if u.flag.Overflow == nil {", New: "if true {",
		Space: idiomSpace, Kinds: []string{"bitmap-update"},
	},
	{
		Name: "window-end", File: engine + "vplan/window.go", // the last window passes the end of the array
		Old: "bitfield.LeaveIterations(g, tripCount, reserve)", New: "tripCount",
		Space: idiomSpace, Kinds: []string{"bit-field"},
	},
	{
		Name: "straddle-bits", File: engine + "bitfield/straddle.go", // a field that misses a bit of the next word
		Old: "if int64(origins[i]) != expected {", New: "if int64(origins[i]) != expected && origins[i] != zeroBit {",
		Space: idiomSpace, Kinds: []string{"bit-field"},
	},
	{
		Name: "histogram-untouched", File: engine + "idiom/histogram_write.go", // the merge accesses bins that the program does not
		Old: "w.IfElse(w.AnyLane(w.ByConst(expr.Eq, totals, 0)), func() {", New: "w.IfElse(w.Evaluate(h.Graph.False()), func() {",
		Space: idiomSpace, Kinds: []string{"small-histogram"},
	},
	{
		Name: "histogram-order", File: engine + "legality/histogram.go", // an update that does not see the one before it
		Old: "return !between.Predicate.IsFalse() && !isApart && ", New: "return false && !isApart && ",
		Space: packingSpace, Kinds: []string{"histogram"},
	},
	{
		Name: "nest-overlap", File: engine + "nest/write_checks.go", // matrices that overlap at run time
		Old: "w.version.Require(w.writeOverlapCheck(pair[0], pair[1]))", New: "_ = pair",
		Space: nestSpace, Kinds: []string{"nest"},
	},
	{
		Name: "nest-row-length", File: engine + "nest/dependence.go", // a column subscript reaches into the next row
		Old: "n.require(separation...)", New: "",
		Space: nestSpace, Kinds: []string{"nest"},
	},
	{
		Name: "nest-interchange", File: engine + "nest/schedule.go", // a[i][j] = a[i+1][j-1], with the loops exchanged
		Old: "return d.directions.getSign(order) < 0 || isTiled", New: "return isTiled",
		Space: nestSpace, Kinds: []string{"nest"},
	},
	{
		Name: "nest-tile", File: engine + "nest/tile.go", // one lane of a tile needs what another stores
		Old: "sign < 0 || sign == 0 && (d.directions[choice.row] != 0 || d.directions[choice.column] != 0)", New: "sign < 0",
		Space: nestSpace, Kinds: []string{"nest"},
	},
	{
		Name: "nest-distribution", File: engine + "nest/distribute.go", // a later statement feeds an earlier one
		Old: "precedes[i][k] = precedes[i][k] || slices.Contains(accesses[i], d.from) && slices.Contains(accesses[k], d.to)", New: "",
		Space: nestSpace, Kinds: []string{"nest"},
	},
	{
		Name: "nest-lag", File: engine + "nest/skew.go", // a row overtakes the one that it reads
		Old: "return !s.isWaveLater(d, row, column, lag)", New: "return false",
		Space: nestSpace, Kinds: []string{"nest"},
	},
	{
		Name: "distance", File: engine + "legality/dependence.go", // a[i] = a[i-3], at a VF above 3
		Old: "r.MaxSafeVFxUF = int(min(int64(r.MaxSafeVFxUF), max(m, -m)))", New: "",
		Space: packingSpace, Kinds: []string{"dependence"},
	},
	{
		Name: "segment-length", File: engine + "split/constraint.go", // a segment runs past a clamp or a wrap
		Old: "limit = g.Binary(expr.UMin, limit, countWhileNonNegative(g, first, step))", New: "",
		Space: restructuringSpace, Kinds: []string{"border", "ring"},
	},
	{
		Name: "ring-mask", File: engine + "split/piece.go", // i & mask counts as i modulo mask + 1, for any mask
		Old: "l.require(g.Eq(g.And(mask, g.Plus(mask, 1)), g.Zero(n.Type)))", New: "",
		Space: restructuringSpace, Kinds: []string{"ring"},
	},
	{
		Name: "pivot", File: engine + "split/pivot.go", // a segment keeps a pivot that it has overwritten
		Old: "l.PivotLength = g.Binary(expr.UMin, l.PivotLength, length)", New: "_ = length",
		Space: restructuringSpace, Kinds: []string{"pivot"},
	},
	{
		Name: "distinct-rows", File: engine + "rows/overlap.go", // rows that overlap run at once
		Old: "if a.isStored && !p.requireDistinctRows(a) {", New: "if false {",
		Space: restructuringSpace, Kinds: []string{"rows"},
	},
	{
		Name: "row-arrays", File: engine + "rows/overlap.go", // a group of rows writes an array that overlaps another
		Old: "if (a.isStored || other.isStored) && p.mayOverlap(a, other) {", New: "if false {",
		Space: restructuringSpace, Kinds: []string{"rows"},
	},
	{
		Name: "record-fields", File: engine + "slp/record.go", // loads that are not consecutive become one vector
		Old: "if !areConsecutive {", New: "if _ = areConsecutive; false {",
		Space: restructuringSpace, Kinds: []string{"record"},
	},
	{
		Name: "float-order", File: engine + "recurrence/match.go", // a float sum with no opt-in
		Old: "case t.IsFloat() && !m.Reassociate && !linear.reassociates:", New: "case false:",
		Space: packingSpace, Kinds: []string{"reduction"},
	},
	{
		Name: "fused", File: engine + "recurrence/match.go", // an ordered reduction that splits a fused multiply-add
		Old: "linear.fused && m.Target.FusesMulAdd", New: "false",
		Space: packingSpace, Kinds: []string{"reduction"},
	},
	{
		Name: "predicated-load", File: engine + "canonicalize/memory.go", // a load under a condition runs without it
		Old: "n.Level() == 0 && isAccessed(n)", New: "true || isAccessed(n)",
		Space: packingSpace, Kinds: []string{"branches"},
	},
	{
		Name: "speculative-load", File: engine + "legality/speculation.go", // a search reads into the next page
		Old: "r.SpeculativeLoads = append(r.SpeculativeLoads, load)", New: "",
		Space: packingSpace, Kinds: []string{"exit"},
	},
	{
		Name: "table-page", File: engine + "legality/table.go", // a whole table is read, though the source reads only some entries
		Old: "r.Speculation == SpeculatePage &&", New: "",
		Space: Space{Checkers: []string{"tagging"}}, Kinds: []string{"table"},
	},
	{
		Name: "granule", File: engine + "legality/speculation.go", // a search reads into the next granule of tagged memory
		Old: "if len(r.SpeculativeLoads) == 0 || r.Speculation == SpeculatePage {", New: "if true {",
		Space: Space{Checkers: []string{"tagging"}}, Kinds: []string{"exit"},
	},
	{
		Name: "sanitizer", File: engine + "options.go", // a function under AddressSanitizer loads past its arrays
		Old: "case v.f.HasAttr(boundsSanitizers...):", New: "case false:",
		Space: Space{Checkers: []string{"asan"}}, Kinds: []string{"exit"},
	},
	{
		Name: "inactive-lanes", File: engine + "codegen/trap.go", // lanes past the trip count divide zero by zero
		Old: "if it.loop.Kind != vplan.TailFolded {", New: "if it.loop.Kind >= 0*vplan.TailFolded {",
		Space: Space{Checkers: []string{"traps"}, Targets: []string{"x86-64-v3"}}, Kinds: []string{"store"},
	},
	{
		Name: "trap-check", File: engine + "vplan/vplan.go", // a float operation that a predicate skips runs while exceptions trap
		Old: "checks := p.Scalar.SpeculatesFloats", New: "checks := false",
		Space: Space{Checkers: []string{"traps"}},
	},
	{
		Name: "float-division", File: "internal/irbuild/arithmetic.go", // integers are divided by zero as floats
		Old: "convert(b.ByConst(expr.UMax, y, leastDivisor))", New: "convert(b.ByConst(expr.UMax, y, leastDivisor-leastDivisor))",
		Space: Space{Checkers: []string{"traps"}}, Kinds: []string{"division"},
	},
	{
		Name: "vector-loop-proof", File: engine + "reroll/vector_loop.go", // another loop's vector form is taken for this one's
		Old: "return !p.provePath(path, whole, p.paths[i])", New: "return false",
		Space: Space{Routes: []string{routeTwice}, CFlags: []string{"-O2"}, Versions: []int{22}, Flags: []string{"-vector-width=4"}, Checkers: []string{"plain"}},
	},
	{
		Name: "division", File: "internal/irbuild/arithmetic.go", // an inactive lane divides by zero
		Old: "y = b.Select(traps, ConstLike(y, 1), y)", New: "",
		Space: packingSpace, Kinds: []string{"division"},
	},
	{
		Name: "narrow-overflow", File: engine + "recurrence/sum.go", // a narrow counter is never emptied
		Old: "count = min(count, t.maxAdds/int64(k.UF), 1<<32)", New: "",
		Space: packingSpace, Kinds: []string{"count"},
	},
	{
		Name: "ties", File: engine + "recurrence/selection.go", // the first of equal elements wins where the last should
		Old: "r.key == nil || r.key.takesLast()", New: "r.key == nil",
		Space: packingSpace, Kinds: []string{"arg-min"},
	},
	{
		Name: "nan-restart", File: engine + "recurrence/update.go", // a minimum that a NaN restarts
		Old: "if c.wins&expr.Unordered == 0 {", New: "if true {",
		Space: packingSpace, Kinds: []string{"min-max"},
	},
	{
		Name: "index-wrap", File: engine + "canonicalize/wrap.go", // a narrow index wraps around
		Old: "l.limitTripCount(l.GetWrapLimits(ext, first, step)...)", New: "",
		Space: packingSpace, Kinds: []string{"store"},
	},
	{
		Name: "guard-polarity", File: engine + "vplan/guard.go", // work on the false side of a select is skipped unless some lane is true
		Old: "split(g.Not(n.Args[0]))", New: "split(n.Args[0])",
		Space: costModelSpace, Kinds: []string{"division", "branches"},
	},
	{
		Name: "guard-shared", File: engine + "vplan/guard.go", // work is skipped for one use, though another needs it
		Old: "conds = slices.DeleteFunc(slices.Clone(known), func(cond *expr.Node) bool { return !slices.Contains(conds, cond) })", New: "conds = known",
		Space: packingSpace, Kinds: []string{"division"},
	},
	{
		Name: "guard-lanes", File: engine + "codegen/iteration.go", // a guard tests only the first of several interleaved vectors
		Old: "b.AnyLane(it.Vector(guard.Cond)...)", New: "b.AnyLane(it.Vector(guard.Cond)[0])",
		Space: costModelSpace, Kinds: []string{"division", "branches"},
	},
	{
		Name: "clamped-start", File: engine + "codegen/loop.go", // a vector of a clamped loop passes the end
		Old: "b.Binary(expr.UMin, b.Add(index, b.LaneCount(l.VF, part)), lastStart)", New: "b.Add(index, b.LaneCount(l.VF, part))",
		Space: costModelSpace, Kinds: []string{"store"},
	},
	{
		Name: "clamped-minimum", File: engine + "codegen/loop.go", // a clamped loop runs fewer iterations than one vector holds
		Old: `b.BranchIf(b.Binary(expr.ULt, remaining, l.vfxuf), next, "vec.clamped")`, New: `b.BranchIf(b.ByConst(expr.Eq, remaining, 0), next, "vec.clamped")`,
		Space: costModelSpace, Kinds: []string{"store"},
	},
	{
		Name: "clamped-reserve", File: engine + "codegen/loop.go", // the main loop leaves less than one vector to the clamped loop
		Old: "if l.Reserve == 0 {", New: "if l.Reserve >= 0 {",
		Space: costModelSpace, Kinds: []string{"store"},
	},
	{
		Name: "clamped-order", File: engine + "codegen/loop.go", // a repeated iteration loads what it has already stored
		Old: "stores = append(stores, l.newVectorIteration(first).prepareStores()...)", New: "l.newVectorIteration(first).writeEffects()",
		Space: costModelSpace, Kinds: []string{"store"},
	},
	{
		Name: "clamped-overlap", File: engine + "codegen/plan.go", // the overlap check covers the main loop, but not the wider clamped one
		Old: "w.getOverlapCondition(widest, false)", New: "w.getOverlapCondition(w.Loops[0], false)",
		Space: costModelSpace, Kinds: []string{"store"},
	},
	{
		Name: "overlapping-main", File: engine + "codegen/loop.go", // the main loop repeats iterations on arrays that overlap
		Old: "l.limit = b.Select(l.preheader.Evaluate(canRepeat), l.limit, b.Sub(l.limit, b.Binary(expr.URem, remaining, l.vfxuf)))", New: "",
		Space: costModelSpace, Kinds: []string{"division"},
	},
	{
		Name: "guard-last-lane", File: engine + "vplan/guard.go", // a compress store also writes the last lane, whose value a guard skips
		Old: "n == a.Predicate || a.WritesLastLane", New: "n == a.Predicate",
		Space: Space{Targets: []string{"x86-64-v3"}, CFlags: []string{"-O0", "-O1"}, Flags: []string{"-vector-width=8"}, Routes: []string{routeIR}, Checkers: []string{"plain"}}, Kinds: []string{"compress-store"},
	},
	{
		Name: "block-overlap", File: engine + "legality/block.go", // the arrays of a block overlap
		Old: "g.Or(written.getExtent(g).isDisjoint(g, other.getExtent(g)), written.isInPlace(g, other))", New: "g.True()",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "block-rows", File: engine + "legality/block.go", // a stride is shorter than the rows that are stored
		Old: "require(written.hasDistinctRows(g, written.getWidth()))", New: "",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "block-negative-stride", File: engine + "legality/block.go", // an extent starts at its first row, though the stride is negative
		Old: "below = g.ByConst(expr.SMin, height, 0)", New: "",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "block-in-place", File: engine + "legality/block.go", // a call in place reads an element after it is stored
		Old: "ok && order < c.order {", New: "ok && order < 0 {",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "block-partial-store", File: engine + "ifconvert/block_memory.go", // an access overlaps a part of an earlier store
		Old: `m.failure = remark.Reject("MixedTypes", "one address is accessed with several types")`, New: "_ = remark.Reject",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "block-predicated-load", File: engine + "ifconvert/block_memory.go", // a conditional load beyond the known bytes runs without its condition
		Old: "column >= spans[row].Lo && column+n.Type.Bytes() <= spans[row].Hi", New: "column >= spans[row].Lo || true",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "variable-stride", File: engine + "legality/dependence.go", // the rows of a loop overlap at a run-time stride
		Old: "g.And(hasMagnitude(g, stride, end-start), isBounded)", New: "g.And(hasMagnitude(g, stride, min(end-start, 1)), isBounded)",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "stride-wraps", File: engine + "ifconvert/converter.go", // a sign extension moves inside arithmetic that may wrap
		Old: " && conv.Func.Flags(inst)&(llfile.NSW|llfile.Disjoint) != 0 {", New: " {",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "computed-table", File: engine + "ifconvert/table.go", // a table with an irregular entry becomes a clamp
		Old: "if function(int64(i)) != entry {", New: "if i == 0 && function(int64(i)) != entry {",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "average-range", File: engine + "slp/idiom.go", // an operand of an average does not fit its lane
		Old: " && g.Range(a).Fits(expr.ZExt, t.Bits) && g.Range(b).Fits(expr.ZExt, t.Bits) {", New: " {",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "average-rounding", File: engine + "slp/idiom.go", // an average rounds up, though the sum adds no 1
		Old: "sum.Const != 1 || ", New: "",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "high-product-range", File: engine + "slp/idiom.go", // a factor of a high product exceeds 16 bits once it is scaled
		Old: "!r.Fits(form.extension, int(16-scale))", New: "!r.Fits(form.extension, 16)",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "word-pair-range", File: engine + "slp/idiom.go", // a factor of paired products exceeds 16 signed bits
		Old: " && fit(expr.SExt, p.x, q.x)", New: "",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "joined-fields", File: engine + "slp/idiom.go", // loaded terms that share a byte are joined with or
		Old: " && mergeBytes(expr.Or, x, y) != nil && mergeBytes(expr.Add, x, y) != nil", New: "",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "saturation-bounds", File: engine + "slp/saturation.go", // a selection that is no clamp becomes a pack
		Old: " && l.isClamp(n, x, amount, extension, bits) {", New: " {",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "pack-range", File: engine + "slp/lower.go", // a truncation becomes a pack, which saturates
		Old: " && g.Range(n.Args[0]).Fits(extension, n.Type.Bits) && l.hasInstruction", New: " && l.hasInstruction",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "reduction-range", File: engine + "slp/reduction.go", // a sum overflows the lanes that hold one term
		Old: "r = expr.Range{Lo: bounds.Lo + r.Lo, Hi: bounds.Hi + r.Hi}", New: "",
		Space: packingSpace, Kinds: []string{"block"},
	},
	{
		Name: "load-gap", File: engine + "slp/memory.go", // a load window passes the end of its run
		Old: "min(getStart(column), r.end-size)", New: "getStart(column)",
		Space: packingSpace, Kinds: []string{"block", "pixel"},
	},
	{
		Name: "table-entries", File: engine + "codegen/table.go", // a run-time table with one entry that its model does not give
		Old: "fitter.verify(parameters)", New: "",
		Space: packingSpace, Kinds: []string{"computed-table"},
	},
	{
		Name: "table-scan", File: engine + "codegen/table.go", // only the least index of a table is verified
		Old: "getIndex(bounds.Greatest)", New: "getIndex(bounds.Least)",
		Space: packingSpace, Kinds: []string{"computed-table"},
	},
	{
		Name: "table-interval", File: engine + "lookup/interval.go", // the estimated range of a sum omits some indices
		Old: "g.Add(a.Hi, b.Hi)", New: "g.Add(a.Lo, b.Hi)",
		Space: packingSpace, Kinds: []string{"computed-table"},
	},
	{
		Name: "table-written", File: engine + "codegen/table.go", // a loop stores to its own table
		Old: "out.Require(w.preheader.Evaluate(t.IsUnmodified))", New: "",
		Space: packingSpace, Kinds: []string{"computed-table"},
	},
	{
		Name: "table-indices", File: engine + "lookup/lookup.go", // a store changes an index after its scan
		Old: "query.GetLoadsCondition(loads)", New: "g.True()",
		Space: packingSpace, Kinds: []string{"computed-table"},
	},
	{
		Name: "swar-carry", File: engine + "swar/terms.go", // a lower field carries into a byte
		Old: "r := getBlendRange(g, t.value)", New: "r := expr.Range{}",
		Space: packingSpace, Kinds: []string{"words"},
	},
	{
		Name: "swar-average", File: engine + "swar/bytes.go", // a sum with a wrong mask is taken for an average
		Old: " || y != g.ByConst(expr.LShr, g.Binary(expr.Xor, x.Args[0], x.Args[1]), 1)", New: "",
		Space: packingSpace, Kinds: []string{"words"},
	},
	{
		Name: "swar-sign-mask", File: engine + "swar/signed_fields.go", // the sign masks cover only some fields
		Old: "uint64(lowBits) == n.Type.Unsigned(-1)/uint64(fieldMask)", New: "lowBits != 0",
		Space: packingSpace, Kinds: []string{"hadamard"},
	},
	{
		Name: "swar-field-range", File: engine + "swar/signed_fields.go", // the operand of an absolute value overflows its field
		Old: "return g.Range(field).Magnitude() >= 1<<(fieldBits-1)", New: "return false",
		Space: packingSpace, Kinds: []string{"hadamard"},
	},
	{
		Name: "swar-field-sum", File: engine + "swar/signed_fields.go", // a sum carries into the next field
		Old: "return s.g.Range(field).Fits(expr.ZExt, s.fieldBits) ||", New: "return true ||",
		Space: packingSpace, Kinds: []string{"hadamard"},
	},
	{
		Name: "hadamard-factors", File: engine + "hadamard/hadamard.go", // a butterfly scales one operand
		Old: "if f[load] != forms[0][load] && f[load] != -forms[0][load] {", New: "if false {",
		Space: packingSpace, Kinds: []string{"hadamard"},
	},
	{
		Name: "hadamard-wrap", File: engine + "hadamard/form.go", // a stage wraps in its type
		Old: " || !getRange(g, f.listTerms()).Fits(extension, n.Type.Bits)", New: "",
		Space: packingSpace, Kinds: []string{"hadamard"},
	},
	{
		Name: "hadamard-lanes", File: engine + "slp/butterfly.go", // a coefficient overflows 16 bits
		Old: "magnitude := transform.Magnitude * int64(transform.BlockSize)", New: "magnitude := int64(0)",
		Space: packingSpace, Kinds: []string{"hadamard"},
	},
	{
		Name: "block-masked-load", File: engine + "slp/masked_load.go", // a masked load reads its inactive lanes
		Old: "w.getMemory(parts[0].windows[0]), mask)", New: "w.getMemory(parts[0].windows[0]), b.Binary(expr.Or, mask, b.Not(mask)))",
		Space: packingSpace, Kinds: []string{"masked-block"},
	},
	{
		Name: "window-distance", File: engine + "canonicalize/sliding_window.go", // an early iteration loads an element in place of an initial value
		Old: "return reloaded, distance", New: "return reloaded, 1",
		Space: packingSpace, Kinds: []string{"sliding-window"},
	},
	{
		Name: "window-sources", File: engine + "canonicalize/sliding_window.go", // the overlap checks omit an element that a live-out loads again
		Old: "return !n.IsInvariant() && !slices.Contains(loads, n)", New: "return loads == nil",
		Space: packingSpace, Kinds: []string{"sliding-window"},
	},
	{
		Name: "reload-predicate", File: engine + "canonicalize/reload.go", // a load takes the value of a store that is skipped
		Old: " && l.Graph.Implies(n.Predicate(), s.Predicate)", New: "",
		Space: packingSpace, Kinds: []string{"stored-reload"},
	},
	{
		Name: "filter-history", File: engine + "idiom/filter.go", // a variable does not start as the element that it later copies
		Old: "g.Eq(sample, history[d])", New: "g.Or(g.True(), g.Eq(sample, history[d]))",
		Space: idiomSpace, Kinds: []string{"recursive-filter"},
	},
	{
		Name: "filter-overlap", File: engine + "idiom/filter.go", // the output of a filter overlaps its input or its coefficients
		Old: "m.assumeDisjoint([]extent{m.getExtent(f.store.Address, f.step, f.store.Src, true)})", New: "m.assumeDisjoint(nil)",
		Space: idiomSpace, Kinds: []string{"recursive-filter"},
	},
	{
		Name: "filter-channel", File: engine + "idiom/filter.go", // a tap reads another channel
		Old: "bytes%f.step != 0 || ", New: "",
		Space: idiomSpace, Kinds: []string{"recursive-filter"},
	},
	{
		Name: "ratio-lead", File: engine + "idiom/ratio.go", // two ratios tie
		Old: "w.ByConst(expr.Sub, greatest, minKeyLead)", New: "greatest",
		Space: idiomSpace, Kinds: []string{"greatest-ratio"},
	},
	{
		Name: "ratio-denominator", File: engine + "idiom/ratio.go", // a denominator is 0 or negative
		Old: "w.Binary(expr.Or, isClose, w.Not(isRankable(w, w.Get(excess))))", New: "isClose",
		Space: idiomSpace, Kinds: []string{"greatest-ratio"},
	},
	{
		Name: "ratio-initial", File: engine + "idiom/ratio.go", // no element replaces an initial value that has no key
		Old: "w.Require(w.EvaluateAt(winner, s.isBetter)[0])", New: "",
		Space: idiomSpace, Kinds: []string{"greatest-ratio"},
	},
	{
		Name: "ratio-operands", File: engine + "idiom/ratio.go", // the test does not compare with the best element
		Old: " || g.Replacer(s.updates)(n) != s.element[side]", New: "",
		Space: idiomSpace, Kinds: []string{"greatest-ratio"},
	},
	{
		Name: "ratio-wrap", File: engine + "idiom/ratio.go", // a product of integers wraps
		Old: " || !s.isExactProduct(product)", New: "",
		Space: idiomSpace, Kinds: []string{"greatest-ratio"},
	},
	{
		Name: "inlining-weak", File: "internal/llfile/inline.go", // the linker replaces the callee
		Old: " || f.IsInterposable()", New: "",
		Space: packingSpace, Kinds: []string{"inlining"},
	},
	{
		Name: "irregular-bounds", File: engine + "nest/irregular.go", // the footprint of an irregular index is only its first row
		Old: "x.getBound(true)", New: "x.getBound(false)",
		Space: nestSpace, Kinds: []string{"column-filter"},
	},
}
