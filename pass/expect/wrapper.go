package expect

import (
	"fmt"
	"math"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
)

// maxWrapperDepth is how many functions a hint may be returned through.
const maxWrapperDepth = 4

// findUsers finds, from the text alone, the functions that call a hint and the
// small ones among them that may pass its result on; then their callers, and so on.
func (p *Pass) findUsers(m *llfile.Module) {
	p.users, p.wrappers = map[*llfile.Func]bool{}, map[*llfile.Func]bool{}
	hints := map[string]bool{}
	for name := range m.Symbols() {
		if strings.Contains(name, hintName) || strings.HasPrefix(name, "llvm.expect.") {
			hints[name] = true
		}
	}
	for depth := 0; len(hints) > 0; depth++ {
		next := map[string]bool{}
		for _, f := range m.Funcs() {
			if p.users[f] || !f.ReferencesAny(hints) {
				continue
			}
			p.users[f] = true
			if depth < maxWrapperDepth && f.IsSmall() && types.IsInt(f.ReturnType()) && !f.HasLoop() && !isHintFunc(f) {
				p.wrappers[f], next[f.Name] = true, true
			}
		}
		hints = next
	}
}

// summaryKey includes the depth, so that a summary does not depend on which function asked first.
type summaryKey struct {
	f     *llfile.Func
	args  string
	depth int
}

// summarize returns the distribution of f's result, given the arguments that are not nil.
// Several goroutines share the answer, so it must not be changed.
func (p *Pass) summarize(f *llfile.Func, args []value.Value, depth int) *distribution {
	key := summaryKey{f, fmt.Sprint(args), depth}
	if cached, ok := p.summaries.Load(key); ok {
		return cached.(*distribution)
	}
	var summary *distribution
	if body := getVisibleBody(f); body != nil && depth <= maxWrapperDepth+1 {
		summary = p.analyze(f, cfg.New(f, body), args, depth).mergeReturns()
	}
	p.summaries.Store(key, summary)
	return summary
}

// mergeReturns merges the values that the function returns.
func (fl *flow) mergeReturns() *distribution {
	var alternatives []alternative
	for _, b := range fl.g.RPO() {
		if ret, ok := b.Term.(*ir.TermRet); ok && ret.X != nil {
			alternatives = append(alternatives, alternative{fl.getDistribution(ret.X), math.Exp(fl.blockRate[b])})
		}
	}
	if len(alternatives) == 1 {
		return alternatives[0].distribution
	}
	return merge(alternatives)
}
