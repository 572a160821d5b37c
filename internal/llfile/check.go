package llfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Check reads what Read only split off, other than bodies: the headers of all functions and globals,
// and every reference to a metadata node.
func (m *Module) Check() error {
	return m.try(func() {
		inOrder := func(a, b *symbol) int { return cmp.Compare(a.start, b.start) }
		for _, s := range slices.SortedFunc(maps.Values(m.symbols), inOrder) {
			m.header(s)
		}
		for l := lexAll(m.src); l.tok != tokEOF; l.next() {
			if l.tok == tokMetadata {
				m.checkNode(&l)
			}
		}
	})
}

// CheckWords reports a word in Body that no version up to the module's own has. Body takes such an
// instruction for one of a later version, and hides it in an opaque call.
func (f *Func) CheckWords() error {
	m := f.Module
	if f.body == nil || f.body.unknown == 0 || m.Version > NewestVersion {
		return nil
	}
	return m.try(func() {
		line, _, _ := strings.Cut(m.src[f.body.unknown:f.braces.end], "\n")
		fail(f.body.unknown, "unknown instruction or keyword: %s", shortenText(line))
	})
}
