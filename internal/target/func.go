package target

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"llopt/internal/llfile"
)

// request is all that a function's target depends on.
type request struct {
	attributes
	Override
	triple, preferred string
	version           int
	scalarOnly        bool
}

var targets sync.Map // by request

func readAttributes(f *llfile.Func) (at attributes) {
	at.cpu, _ = f.Attr("target-cpu")
	at.tune, _ = f.Attr("tune-cpu")
	at.features, _ = f.Attr("target-features")
	return at
}

// scalarOnlyAttributes keep a function from vector code that its source did not ask for:
// the first is for kernels, and the others for SME's streaming mode, in which NEON traps.
var scalarOnlyAttributes = []string{
	"noimplicitfloat", "aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible", "aarch64_pstate_sm_body",
}

func forbidsVectors(f *llfile.Func) bool {
	soft, _ := f.Attr("use-soft-float")
	return soft == "true" || slices.ContainsFunc(scalarOnlyAttributes, func(name string) bool {
		_, ok := f.Attr(name)
		return ok
	})
}

// For returns the processor that f will run on.
func For(f *llfile.Func, o Override) *Target {
	r := request{attributes: readAttributes(f), Override: o, triple: f.Module.Triple, version: f.Module.Version}
	r.preferred, _ = f.Attr("prefer-vector-width")
	r.scalarOnly = forbidsVectors(f)
	if known, ok := targets.Load(r); ok {
		return known.(*Target)
	}
	arch := ArchOf(cmp.Or(o.Triple, r.triple))
	if r.scalarOnly {
		arch = Unknown
	}
	t := o.rewrite(r.attributes, r.triple, r.version).newTarget(arch, r.version)
	t.PreferredBits, _ = strconv.Atoi(r.preferred)
	known, _ := targets.LoadOrStore(r, t)
	return known.(*Target)
}

// Apply writes o to the module's triple and its functions' attributes, so that llc agrees with For.
func Apply(m *llfile.Module, o Override) error {
	if err := o.check(m.Triple); err != nil || o == (Override{}) {
		return err
	}
	for _, f := range m.Funcs() {
		at := o.rewrite(readAttributes(f), m.Triple, m.Version)
		for _, attr := range [][2]string{{"target-cpu", at.cpu}, {"target-features", at.features}, {"tune-cpu", at.tune}} {
			if name, value := attr[0], attr[1]; value == "" {
				f.RemoveAttr(name)
			} else {
				f.SetAttr(name, value)
			}
		}
	}
	if o.Triple != "" {
		m.SetTriple(o.Triple, !isSameProcessor(o.Triple, m.Triple))
	}
	return nil
}
