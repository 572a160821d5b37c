package target

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"llopt/internal/target/cpu"
)

// An Override holds -mtriple, -mcpu and -mattr. An empty field overrides nothing.
type Override struct{ Triple, CPU, Attrs string }

var validName = regexp.MustCompile(`^[\w.+-]*$`)

// check reports whether o makes sense for a module with the given triple.
func (o Override) check(triple string) error {
	edits := splitFeatures(o.Attrs)
	for _, name := range append([]string{o.Triple, o.CPU}, edits...) {
		if !validName.MatchString(name) {
			return fmt.Errorf("%q is not the name of a triple, CPU or feature", name)
		}
	}
	triple = cmp.Or(o.Triple, triple)
	arch := ArchOf(triple)
	if o.CPU == nativeCPU && (arch == Unknown || arch != ArchOf("")) {
		return fmt.Errorf("-mcpu=native: this machine does not run code for %s", triple)
	}
	a := architectures[arch]
	if a == nil {
		return nil
	}
	if _, ok := a.FindModel(o.CPU); !ok && o.CPU != "" && o.CPU != nativeCPU {
		return fmt.Errorf("-mcpu: %q is not an %s CPU that llopt knows; name an older one and add features with -mattr", o.CPU, a.Name)
	}
	for _, edit := range edits {
		if isForeign(a, edit[1:]) {
			return fmt.Errorf("-mattr: %q is not a feature of %s; name the architecture with -mtriple", edit[1:], a.Name)
		}
	}
	return nil
}

// rewrite returns what a function's attributes become under o, in a module
// with the given triple and LLVM version. Rewriting twice changes nothing more.
func (o Override) rewrite(at attributes, triple string, version int) attributes {
	arch := ArchOf(cmp.Or(o.Triple, triple))
	if o.Triple != "" && !isSameProcessor(o.Triple, triple) {
		at = attributes{}
	}
	edits, added := splitFeatures(at.features), splitFeatures(o.Attrs)
	if o.CPU != "" {
		chosen := attributes{cpu: o.CPU}
		if o.CPU == nativeCPU {
			chosen = describeHost(version)
		}
		if a := architectures[arch]; a != nil {
			edits = moveFeatures(a, edits, at.cpu, chosen.cpu)
		}
		at.cpu, at.tune = chosen.cpu, chosen.tune
		added = append(splitFeatures(chosen.features), added...)
	}
	// In these versions, AVX-512 added to a CPU has no 512-bit registers unless they are named too.
	if version >= 18 && version <= 21 && slices.ContainsFunc(added, func(e string) bool { return strings.HasPrefix(e, "+avx512") }) {
		added = append([]string{"+evex512"}, added...)
	}
	edits = slices.DeleteFunc(edits, func(e string) bool { return slices.Contains(added, e) })
	at.features = strings.Join(append(edits, added...), ",")
	return at
}

// isSameProcessor reports whether two triples have the same CPUs and features.
func isSameProcessor(a, b string) bool {
	if ArchOf(a) != Unknown || b == "" {
		return b == "" || ArchOf(a) == ArchOf(b)
	}
	nameA, _, _ := strings.Cut(a, "-")
	nameB, _, _ := strings.Cut(b, "-")
	return nameA == nameB
}

// moveFeatures adapts a feature list that clang expanded for one CPU to
// another. What the two agree on stays as listed, so that a function keeps
// target("avx2") or -mno-sse. A lost feature is turned off by name, which also
// turns off any feature outside llopt's table that needs it.
func moveFeatures(a *cpu.Architecture, edits []string, fromCPU, toCPU string) []string {
	from, to := a.GetFeatures(fromCPU), a.GetFeatures(toCPU)
	edits = slices.DeleteFunc(edits, func(e string) bool { return from[e[1:]] != to[e[1:]] })
	for _, feature := range slices.Sorted(maps.Keys(from)) {
		if !to[feature] {
			edits = append(edits, "-"+feature)
		}
	}
	return edits
}
