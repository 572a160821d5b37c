package profile

import (
	"slices"

	"llopt/internal/llfile"
)

// A function is a symbol of an object, with all that is inlined into it.
type function struct {
	shares
	object       *object
	symbol       string
	remarks      *functionRemarks // nil if it has none
	lacksVectors bool
}

// A row is one line of the ranking: a site, a loop of machine code that has no remark, or the rest of a function.
type row struct {
	shares
	rowKey
	lineShares map[sourceLine]*shares
}

type rowKey struct {
	function *function
	site     *site
	latch    sourceLine // for a loop that has no remark
}

// addObject attributes the samples of o to functions and rows.
func (r *Report) addObject(o *object, index remarkIndex) {
	known := map[string]*functionRemarks{}
	findRemarks := func(symbol string) *functionRemarks {
		if _, ok := known[symbol]; !ok {
			known[symbol] = index.findFunction(symbol, o.modTime)
		}
		return known[symbol]
	}
	functions, rows := map[sampleKey]*function{}, map[rowKey]*row{}
	for _, s := range o.listSamples() {
		start := sampleKey{symbol: s.symbol}
		if s.symbol != unknownSymbol {
			start.offset = s.offset - s.symbolOffset // Static functions may share a name.
		}
		f := getOrCreate(functions, start, func() *function {
			r.functions = append(r.functions, &function{object: o, symbol: s.symbol, remarks: findRemarks(s.symbol), lacksVectors: s.instruction.functionLacksVectors})
			return r.functions[len(r.functions)-1]
		})
		key := rowKey{function: f, site: findSampleSite(s, f.remarks, findRemarks)}
		if key.site == nil {
			key.latch = getUserLine(s.latchFrames)
		}
		destination := getOrCreate(rows, key, func() *row {
			r.rows = append(r.rows, &row{rowKey: key, lineShares: map[sourceLine]*shares{}})
			return r.rows[len(r.rows)-1]
		})
		totals := []*shares{&r.total, &f.shares, &destination.shares}
		if line := getUserLine(s.frames); line.line > 0 {
			totals = append(totals, getOrCreate(destination.lineShares, line, func() *shares { return new(shares) }))
		}
		for _, total := range totals {
			total[s.instruction.class] += s.weight / r.weight
		}
	}
}

// unknownSymbol is perf's name for code that has no symbol.
const unknownSymbol = "[unknown]"

// findSampleSite returns the site of s, or nil. own holds the remarks on the function that contains s.
func findSampleSite(s *sample, own *functionRemarks, findRemarks func(symbol string) *functionRemarks) *site {
	acceptAll := func(*site) bool { return true }
	best := own.findSite(s.frames, acceptAll)
	// LTO inlines after llopt has run, so the remark is on the callee. A callee that was inlined before has a
	// remark on its own copy too, which says nothing about this one if LLVM has unrolled the loop here.
	isPresent := func(candidate *site) bool {
		if !candidate.hasLoop() || candidate.isTransformed() && s.instruction.class == vectorCode {
			return candidate.isTransformed()
		}
		return slices.ContainsFunc(s.latchFrames, candidate.containsFrame)
	}
	for depth, at := range s.frames {
		if best != nil && best.containsFrame(at) {
			return best
		}
		if callee := findRemarks(at.Symbol); callee != own {
			if found := callee.findSite(s.frames[:depth+1], isPresent); found != nil {
				return found
			}
		}
	}
	return own.findSite(s.latchFrames, acceptAll) // for an instruction that LLVM has moved into a loop
}

// getUserLine returns the innermost of frames that is not in a library, or else the outermost. It is zero if none has a line.
func getUserLine(frames []frame) (result sourceLine) {
	for _, at := range frames {
		if at.Line > 0 {
			if result = (sourceLine{at.Path, at.Line}); !llfile.IsLibraryPath(at.Path) {
				break
			}
		}
	}
	return result
}
