package expect

import (
	"cmp"
	"math"
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/fold"
)

const (
	// maxOutcomes bounds a distribution. Outcomes past it count as unknown.
	maxOutcomes = 8

	// tolerance absorbs rounding when probabilities are compared.
	tolerance = 1e-12

	// weightScale is the weight of certainty. It keeps the weights of a switch within 32 bits.
	weightScale = 1e9
)

// A distribution lists what a value may be, with probabilities that sum to 1.
// A nil distribution says that nothing is known. A constant has one outcome.
type distribution struct {
	outcomes []outcome
	hinted   bool // the probabilities come from a hint

	hint   *hint           // set on the result of a hint
	inputs []*distribution // otherwise, those it was computed from
	effect effect
}

// An outcome is one value; anything but that value; or, if value is nil, anything at all.
type outcome struct {
	value  value.Value
	except bool
	p      float64
}

func newConstantDistribution(v value.Value) *distribution {
	if v == nil {
		return nil
	}
	return &distribution{outcomes: []outcome{{value: v, p: 1}}}
}

// newHintDistribution returns the distribution of a value that is v with probability p.
func newHintDistribution(v value.Value, p float64) *distribution {
	l := &distribution{hinted: true}
	l.add(outcome{value: v, p: p})
	l.add(outcome{value: v, except: true, p: 1 - p})
	return l
}

// listOutcomes returns l's outcomes; for a nil distribution, the one unknown outcome.
func (l *distribution) listOutcomes() []outcome {
	if l == nil {
		return []outcome{{p: 1}}
	}
	return l.outcomes
}

// getConstant returns the value that l is certain of, or nil.
func (l *distribution) getConstant() value.Value {
	if l == nil || len(l.outcomes) != 1 || l.outcomes[0].except {
		return nil
	}
	return l.outcomes[0].value
}

func (l *distribution) add(o outcome) {
	if truth, ok := fold.GetTruthValue(o.value); ok && o.except && o.value.Type().Equal(types.I1) {
		o.value, o.except = fold.Bool(!truth), false
	}
	i := slices.IndexFunc(l.outcomes, o.hasSameValue)
	switch {
	case i >= 0:
		l.outcomes[i].p += o.p
	case len(l.outcomes) < maxOutcomes || o.value == nil:
		l.outcomes = append(l.outcomes, o)
	default:
		l.add(outcome{p: o.p})
	}
}

func (o outcome) hasSameValue(other outcome) bool {
	if o.value == nil {
		return other.value == nil
	}
	return o.except == other.except && fold.Equal(o.value, other.value)
}

// getProbability returns the probability that the value is v, as far as l names it.
func (l *distribution) getProbability(v value.Value) float64 {
	if i := slices.IndexFunc(l.listOutcomes(), outcome{value: v}.hasSameValue); i >= 0 {
		return l.listOutcomes()[i].p
	}
	return 0
}

// derive records that l was computed from input.
func (l *distribution) derive(input *distribution) {
	if input != nil && input.hinted {
		l.hinted, l.inputs = true, append(l.inputs, input)
	}
}

// keepIfInformative returns l, or nil if it says too little to be worth carrying.
func (l *distribution) keepIfInformative() *distribution {
	if c := l.getConstant(); c != nil {
		return newConstantDistribution(c)
	}
	if !l.hinted || l.getProbability(nil) >= 0.5 {
		return nil
	}
	return l
}

// recordEffect records that the hints behind l have had an effect.
func (l *distribution) recordEffect(e effect) {
	for work := []*distribution{l}; len(work) > 0; work = work[1:] {
		if l := work[0]; l != nil && l.effect < e {
			l.effect = e
			if l.hint != nil {
				l.hint.effect = max(l.hint.effect, e)
			}
			work = append(work, l.inputs...)
		}
	}
}

// An alternative is one input of a phi or select, and the greatest probability that it is the one taken.
type alternative struct {
	*distribution
	atMost float64
}

// merge returns the distribution of a value that is one of the alternatives.
//
// Hints only bound how often each is taken: a branch without one may always go
// either way. So merge assumes the split that is worst for the likeliest value.
// `x && unlikely(y)` is then unlikely, and `x && likely(y)` is not known.
func merge(alternatives []alternative) *distribution {
	favourite := findMostProbable(alternatives)
	if favourite == nil {
		return nil
	}
	slices.SortStableFunc(alternatives, func(a, b alternative) int {
		return cmp.Compare(a.getProbability(favourite), b.getProbability(favourite))
	})
	merged, left := &distribution{}, 1.0
	for _, a := range alternatives {
		share := min(a.atMost, left)
		left -= share
		for _, o := range a.listOutcomes() {
			o.p *= share
			merged.add(o)
		}
		merged.derive(a.distribution)
		merged.hinted = merged.hinted || a.atMost < 1-tolerance
	}
	if merged.getProbability(favourite) <= 0.5+tolerance {
		return nil
	}
	return merged.keepIfInformative()
}

func findMostProbable(alternatives []alternative) (favourite value.Value) {
	votes, most := map[string]float64{}, 0.0
	for _, a := range alternatives {
		for _, o := range a.listOutcomes() {
			if o.value == nil || o.except {
				continue
			}
			name := o.value.Ident()
			if votes[name] += a.atMost * o.p; votes[name] > most {
				favourite, most = o.value, votes[name]
			}
		}
	}
	return favourite
}

// getBranchProbabilities returns the probability of each edge of t, which tests a value of this
// distribution, or nil if no hint speaks of it. A nil t stands for a select.
func (l *distribution) getBranchProbabilities(t ir.Terminator) []float64 {
	edges := 2
	if sw, ok := t.(*ir.TermSwitch); ok {
		edges = len(sw.Cases) + 1
	}
	if l == nil || !l.hinted || edges < 2 {
		return nil
	}
	probabilities := make([]float64, edges)
	spread := func(p float64, except int) {
		for i := range probabilities {
			if i != except {
				probabilities[i] += p / float64(edges-1)
			}
		}
	}
	unknown := 0.0
	for _, o := range l.outcomes {
		switch edge := fold.Successor(t, o.value); {
		case edge < 0:
			unknown += o.p
		case o.except:
			spread(o.p, edge)
		default:
			probabilities[edge] += o.p
		}
	}
	if unknown >= 0.5 {
		return nil
	}
	spread(unknown, slices.Index(probabilities, slices.Max(probabilities)))
	return probabilities
}

// getConfidence is the probability that a hint is right.
func (p *Pass) getConfidence() float64 {
	return float64(p.likely) / (float64(p.likely) + float64(p.unlikely))
}

// convertToWeights turns probabilities into branch weights. A single hint gives exactly
// the configured pair, and like LLVM it gives each other arm of a switch the unlikely weight.
func (p *Pass) convertToWeights(probabilities []float64) []uint32 {
	weights := make([]uint32, len(probabilities))
	likely := slices.IndexFunc(probabilities, func(share float64) bool { return math.Abs(share-p.getConfidence()) < tolerance })
	for i, share := range probabilities {
		switch {
		case likely < 0:
			weights[i] = uint32(max(1, math.Round(share*weightScale)))
		case i == likely:
			weights[i] = p.likely
		default:
			weights[i] = p.unlikely
		}
	}
	return weights
}
