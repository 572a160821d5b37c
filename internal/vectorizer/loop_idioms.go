package vectorizer

import (
	"fmt"
	"slices"

	"llopt/internal/analysis/alias"
	"llopt/internal/analysis/cfg"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/codegen"
	"llopt/internal/vectorizer/idiom"
	"llopt/internal/vectorizer/ifconvert"
	"llopt/internal/vectorizer/reroll"
	"llopt/pass"
)

// replaceLoopIdioms gives each loop that package idiom matches its replacement.
func (v *visitor) replaceLoopIdioms() bool {
	loops := slices.DeleteFunc(slices.Clone(v.f.CFG.Loops()), func(loop *cfg.Loop) bool { return !v.mayBeIdiom(loop) })
	// A remainder goes before its unrolled copy, for which it then stands too.
	slices.SortStableFunc(loops, func(a, b *cfg.Loop) int { return ifconvert.CountInstructions(a) - ifconvert.CountInstructions(b) })
	var matches []*idiom.Match
	isTaken := map[*cfg.Loop]bool{}
	for _, loop := range loops {
		if isTaken[loop] {
			continue
		}
		match := v.matchIdiom(loop)
		if match == nil || slices.ContainsFunc(match.Loop.Members(), func(member *cfg.Loop) bool { return isTaken[member] }) {
			continue
		}
		for _, member := range match.Loop.Members() {
			for outer := member; outer != nil; outer = outer.Parent {
				isTaken[outer] = true
			}
		}
		if v.acceptIdiom(loop, match) {
			matches = append(matches, match)
		}
	}
	if len(matches) == 0 {
		return false
	}
	out := codegen.NewFunction(v.f.Func, v.f.IR)
	for _, match := range matches {
		out.AddReplacement(&match.Replacement)
	}
	out.Commit(v.f.CFG)
	v.source.Alias = alias.New(v.f.Func)
	v.prepare() // a loop that a replacement resumes needs a preheader again
	return true
}

// mayBeIdiom is a quick test that spares most loops a second conversion.
func (v *visitor) mayBeIdiom(loop *cfg.Loop) bool {
	const maxInnerLoops = 2 // over the bytes of a word, and over their bits
	if len(loop.Children) > maxInnerLoops || !slices.ContainsFunc(idiom.Kinds, func(k idiom.Kind) bool { return k.MayMatch(loop) }) {
		return false
	}
	_, _, err := v.getLoopOptions(loop)
	return err == nil && v.isCandidate(loop) && !v.source.HasProperty(loop, codegen.Replaced) && !v.source.HasProperty(loop, codegen.ScalarEpilogue) && v.hasNoCall(loop)
}

// matchIdiom leaves out LLVM's vector loops: those agree with their scalar epilogue only on independent iterations.
func (v *visitor) matchIdiom(loop *cfg.Loop) *idiom.Match {
	region, err := reroll.BuildRegion(v.source, loop, reroll.Options{IgnorePeriod: true})
	if err != nil {
		return nil
	}
	canonical, err := canonicalize.Run(region, v.source.Alias, canonicalize.Options{KeepPredicates: true})
	if err != nil {
		return nil
	}
	for _, kind := range idiom.Kinds {
		if !kind.MayMatch(loop) {
			continue
		}
		if match := kind.Match(v.source, canonical, v.target.Fixed); match != nil {
			return match
		}
	}
	return nil
}

// acceptIdiom records the outcome of a match and gives its remark. It reports whether the match is to be written.
func (v *visitor) acceptIdiom(loop *cfg.Loop, match *idiom.Match) bool {
	isAccepted := match.Write != nil && v.f.ShouldTransform("loop", v.getLocation(loop))
	outcome := pass.Outcome{Name: "idiom at " + loop.Header.Name(), Speedup: 1, InstructionCount: ifconvert.CountInstructions(loop), UsesCarrylessMultiply: match.UsesCarrylessMultiply}
	if isAccepted {
		if match.Prefilter == nil { // code that seldom runs does not justify a version
			outcome.Speedup = match.Speedup
		}
		r := remark.Remark{Kind: remark.Passed, Name: "Vectorized", Message: "vectorized", Loop: true, Width: match.Width, Interleave: 1}
		if match.Width == 0 {
			r = remark.Remark{Kind: remark.Passed, Name: "Interleaved", Message: "interleaved", Loop: true}
		}
		r.Message += fmt.Sprintf(" loop (%s)%s; estimated speedup %.1f", match.Description, match.Details, match.Speedup)
		v.f.Remark(r, loop.Header, v.getLocation(loop))
	}
	v.f.Outcomes = append(v.f.Outcomes, outcome)
	return isAccepted
}
