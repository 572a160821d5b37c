package vectorizer

// loopTransforms restructure a function's loops, in this order, before any is vectorized. Each reports whether it has changed
// the function. One that has leaves valid IR and a valid CFG; one that has not leaves no trace.
var loopTransforms = []func(*visitor) bool{
	(*visitor).inlineCalls,
	(*visitor).replaceLoopIdioms, // a pattern fill would also split, into segments too short to gain
	(*visitor).packHadamardLoops,
	(*visitor).splitIndexSets,
	(*visitor).vectorizeAcrossOutermostRows, // its transposes beat the gathers of a tile
	(*visitor).transformNests,
	(*visitor).vectorizeAcrossInnerRows, // after transformNests, which does more for the inner loops of a matrix product
	(*visitor).packRecords,
}

// transformLoops reports whether one of loopTransforms has changed the function.
func (v *visitor) transformLoops() (isChanged bool) {
	if v.target == nil || v.Kinds&Unpredicated == 0 || v.callsSetjmp() {
		return false
	}
	for _, apply := range loopTransforms {
		isChanged = apply(v) || isChanged
	}
	return isChanged
}
