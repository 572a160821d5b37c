package llfile

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// replacement is new text for a part of the input.
type replacement struct {
	span
	text string
}

// SetTriple changes the module's target. With dropLayout it also removes the data layout, so that llc
// takes the new target's; sizes and offsets are still worked out from the old one.
func (m *Module) SetTriple(triple string, dropLayout bool) {
	m.Triple, m.rewritten = triple, nil
	line := "target triple = " + quote(triple)
	if m.tripleAt.end == 0 {
		line += "\n"
	}
	m.rewritten = append(m.rewritten, replacement{m.tripleAt, line})
	if dropLayout && m.layoutAt.end > 0 {
		m.rewritten = append(m.rewritten, replacement{m.layoutAt, ""})
	}
}

// Remove leaves f out of the output. Nothing may refer to it. In a module with a
// ThinLTO summary, which names every function, it stays.
func (m *Module) Remove(f *Func) { f.removed = !m.hasSummary }

// IsChanged reports whether WriteTo would write anything but the input.
func (m *Module) IsChanged() bool {
	return len(m.rewritten) > 0 || slices.ContainsFunc(m.defined, func(f *Func) bool { return f.changed || f.removed || f.dispatch != nil || f.editedAttrs.Load() != nil })
}

// WriteTo writes the module: the input's own bytes, but for what was changed. It prints and frees every function.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	out := m.newWriter()
	edits := out.listReplacements()
	buffered := bufio.NewWriterSize(w, 1<<16)
	total := int64(0)
	write := func(text string) {
		if len(edits) > 0 && len(m.addressTaken()) > 0 {
			text = m.renameBlockAddresses(text)
		}
		n, _ := buffered.WriteString(text) // Flush reports the first error
		total += int64(n)
	}
	at := 0
	for _, e := range edits {
		write(m.src[at:e.start])
		write(e.text)
		at = e.end
	}
	write(m.src[at:])
	if additions := out.joinAdditions(); additions != "" {
		write("\n" + additions)
	}
	err := buffered.Flush()
	return total - int64(buffered.Buffered()), err
}

// writer numbers and collects what functions add to the module, in input order.
type writer struct {
	m                           *Module
	declarations, groups, nodes strings.Builder
	known                       map[string]string // by text: declarations' names, and references to groups and nodes
	nextGroup, nextNode         uint64
}

func (m *Module) newWriter() *writer {
	w := &writer{m: m, known: map[string]string{}}
	if len(m.nodes) > 0 {
		w.nextNode = uint64(m.nodes[len(m.nodes)-1].id) + 1
	}
	for name := range m.groups {
		n, _ := strconv.ParseUint(name[1:], 10, 32)
		w.nextGroup = max(w.nextGroup, n+1)
	}
	return w
}

func (w *writer) joinAdditions() string {
	return w.m.addedText + w.declarations.String() + w.groups.String() + w.nodes.String()
}

func (w *writer) listReplacements() []replacement {
	m := w.m
	edits := slices.Clone(m.rewritten)
	usesChanged := false
	for _, s := range m.symbols {
		if f := s.function; f != nil && f.removed {
			edits, usesChanged = append(edits, replacement{span{m.findCommentStart(f), s.end}, ""}), true
		}
	}
	for _, f := range m.defined {
		if f.PrintAndFree(nil); f.removed {
			continue
		}
		if f.dispatch != nil {
			edits, usesChanged = append(edits, replacement{span{m.findCommentStart(f), f.braces.end}, w.writeVersions(f)}), true
			continue
		}
		if f.editedAttrs.Load() != nil {
			edits = append(edits, replacement{span{m.findCommentStart(f), f.braces.start}, w.writeHeader(f)})
		}
		if f.printed == nil {
			continue
		}
		edits, usesChanged = append(edits, replacement{f.braces, w.writeBody(f, func(text string) string { return text })}), true
	}
	for i := 0; usesChanged && i < len(m.useLists); i++ { // each must list every use of its value
		edits = append(edits, replacement{m.useLists[i], ""})
	}
	slices.SortFunc(edits, func(a, b replacement) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	return edits
}

// writeBody returns the text of a body that is printed, and declares what it needs. mapText rewrites references to the input's nodes.
func (w *writer) writeBody(f *Func, mapText func(string) string) string {
	if f.printed == nil {
		return mapText(f.InputBody())
	}
	for _, d := range f.printed.declarations {
		if w.known[d.name] == "" {
			w.known[d.name] = d.name
			w.declarations.WriteString(d.text)
		}
	}
	for i, node := range f.added {
		f.added[i] = mapText(node)
	}
	return w.numberNodes(f, mapText(f.printed.text))
}

// findCommentStart returns where f starts, with the comment in which LLVM repeats its attributes.
func (m *Module) findCommentStart(f *Func) int {
	before, isOwnLine := strings.CutSuffix(m.src[:f.symbol.start], "\n")
	if line := strings.LastIndexByte(before[max(0, len(before)-1000):], '\n'); isOwnLine {
		line += max(0, len(before)-1000) + 1
		if strings.HasPrefix(before[line:], "; Function Attrs:") && !strings.ContainsAny(strings.TrimSuffix(before[line:], "\r"), "\r\"") {
			return line
		}
	}
	return f.symbol.start
}

// writeHeader returns a definition's text up to its body, with a new group for attributes that were edited.
func (w *writer) writeHeader(f *Func) string {
	src, h := w.m.src, f.header()
	if f.editedAttrs.Load() == nil {
		return src[f.symbol.start:f.braces.start]
	}
	text, at := src[f.symbol.start:h.attrsAt]+w.defineGroup(f.attributes()), h.attrsAt
	for _, s := range h.attrSpans {
		text, at = text+src[at:s.start], s.end
	}
	return text + src[at:f.braces.start]
}

// defineGroup returns a reference, after a space, to a group of these attributes.
func (w *writer) defineGroup(attrs []attribute) string {
	if len(attrs) == 0 {
		return ""
	}
	words := make([]string, len(attrs))
	for i, a := range attrs {
		if words[i] = a.text; a.name == "alignstack" { // the one attribute that a group spells differently
			words[i] = "alignstack=" + a.value
		}
	}
	text := "{ " + strings.Join(words, " ") + " }"
	if w.known[text] == "" {
		w.known[text] = fmt.Sprintf(" #%d", w.nextGroup)
		fmt.Fprintf(&w.groups, "attributes #%d = %s\n", w.nextGroup, text)
		w.nextGroup++
	}
	return w.known[text]
}

// numberNodes replaces the references in text to nodes that f added, and defines those nodes.
func (w *writer) numberNodes(f *Func, text string) string {
	numbers := make([]string, len(f.added))
	var resolve func(text string) string
	number := func(i int) string {
		node := f.added[i]
		shared := !strings.HasPrefix(node, "distinct")
		if numbers[i] == "" && shared {
			numbers[i] = w.known[node]
		}
		if numbers[i] == "" {
			numbers[i] = strconv.FormatUint(w.nextNode, 10)
			if w.nextNode++; shared {
				w.known[node] = numbers[i]
			}
			definition := resolve(node)
			fmt.Fprintf(&w.nodes, "!%s = %s\n", numbers[i], definition)
		}
		return numbers[i]
	}
	resolve = func(text string) string {
		parts := strings.Split(text, mark)
		for i := 1; i < len(parts); i++ {
			end := findWordEnd(parts[i], 0)
			index, _ := strconv.Atoi(parts[i][:end])
			parts[i] = number(index) + parts[i][end:]
		}
		return strings.Join(parts, "")
	}
	return resolve(text)
}
