package llfile

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/value"
)

// Metadata stays text until someone asks. A reference to a node is a string: "!7", a node written in
// place, or what Func.add returned. Malformed metadata reads as absent.

type numberedNode struct {
	id         uint32
	start, end int32
}

// getNodeText returns the node that ref refers to, or "".
func (m *Module) getNodeText(ref string) string {
	if len(ref) < 2 || !isDigit(ref[1]) {
		return ref
	}
	id, err := strconv.ParseUint(ref[1:], 10, 32)
	i := int(id)
	if i >= len(m.nodes) || m.nodes[i].id != uint32(id) { // LLVM numbers them without gaps
		var found bool
		i, found = slices.BinarySearchFunc(m.nodes, uint32(id), func(n numberedNode, id uint32) int { return cmp.Compare(n.id, id) })
		if !found {
			return ""
		}
	}
	if err != nil || ref[0] != '!' {
		return ""
	}
	return m.src[m.nodes[i].start:m.nodes[i].end]
}

// splitFields returns the parts between the commas of !{a, b} or !DIFile(a: 1, b: 2).
func splitFields(node string) (fields []string) {
	l := lexAll(node)
	for l.tok != '{' && l.tok != '(' && l.tok != tokEOF {
		l.next()
	}
	for l.next(); l.tok != tokEOF && !l.closes(); l.accept(',') {
		start := l.start
		for l.tok != ',' && l.tok != tokEOF && !l.closes() {
			l.skip()
		}
		fields = append(fields, node[start:max(start, l.prevEnd)])
	}
	return fields
}

// getFields returns the fields of a node of the input. The result must not be modified.
func (m *Module) getFields(ref string) []string {
	if known, ok := m.fields.Load(ref); ok {
		return known.([]string)
	}
	var fields []string
	_ = m.try(func() { fields = splitFields(m.getNodeText(ref)) })
	m.fields.Store(ref, fields)
	return fields
}

// getFields is Module.getFields for added nodes too.
func (f *Func) getFields(ref string) []string {
	if index, ok := strings.CutPrefix(ref, "!"+mark); ok {
		i, _ := strconv.Atoi(index)
		return splitFields(f.added[i])
	}
	return f.Module.getFields(ref)
}

// add makes a node, and returns a reference to it. Its number is chosen when the module is written, so
// that it does not depend on which function got here first.
func (f *Func) add(node string) string {
	ref := f.nextRef()
	f.added = append(f.added, node)
	return ref
}

func (f *Func) nextRef() string { return "!" + mark + strconv.Itoa(len(f.added)) }

// parseStringField returns the text of a field such as !"text".
func parseStringField(field string) (string, bool) {
	if !strings.HasPrefix(field, `!"`) {
		return "", false
	}
	return unquote(field[1:]), true
}

// parseIntField returns the value of a field such as i32 7.
func parseIntField(field string) (int64, bool) {
	words := strings.Fields(field)
	if len(words) != 2 {
		return 0, false
	}
	switch words[1] {
	case "true":
		return 1, true
	case "false":
		return 0, true
	}
	n, err := strconv.ParseInt(words[1], 10, 64)
	return n, err == nil
}

func (m *Module) hasModuleFlag(name string) bool {
	for _, ref := range m.getFields(m.text(m.named["!llvm.module.flags"])) {
		if flag := m.getFields(ref); len(flag) == 3 && flag[1] == "!"+quote(name) {
			n, _ := parseIntField(flag[2])
			return n != 0
		}
	}
	return false
}

// readAttachment reads "!name !7", or a name and a node written in place.
func (l *lexer) readAttachment() (name, ref string) {
	name = l.take(tokMetadata, "an attachment's name")
	start := l.start
	l.acceptWord("distinct")
	switch text := l.text(); {
	case l.accept('!') && l.tok == '{':
		l.skipGroup()
	case !l.accept(tokMetadata):
		l.failUnexpected("a metadata node")
	case !isDigit(text[1]):
		l.skipParens()
	}
	return name, l.src[start:l.prevEnd]
}

func scanAttachments(attachments string) iter.Seq2[string, string] {
	return func(yield func(name, ref string) bool) {
		for l := lexAll(attachments); l.accept(','); {
			if !yield(l.readAttachment()) {
				return
			}
		}
	}
}

func dropAttachments(attachments string, drop func(name string) bool) string {
	var kept strings.Builder
	for name, ref := range scanAttachments(attachments) {
		if !drop(name) {
			kept.WriteString(", " + name + " " + ref)
		}
	}
	return kept.String()
}

func findAttachment(attachments, name string) string {
	if strings.Contains(attachments, name) {
		for found, ref := range scanAttachments(attachments) {
			if found == name {
				return ref
			}
		}
	}
	return ""
}

// getAttachment returns the reference that u has attached under name, or "".
func (f *Func) getAttachment(u value.User, name string) string {
	if u == nil {
		return ""
	}
	return findAttachment(f.getSideData(u).attachments, name)
}

// attach sets an attachment, or removes it if ref is "".
func (f *Func) attach(u value.User, name, ref string) {
	if f.getAttachment(u, name) == ref {
		return
	}
	f.editSideData(u, func(n *sideData) {
		n.attachments = dropAttachments(n.attachments, func(found string) bool { return found == name })
		if ref != "" {
			n.attachments += ", " + name + " " + ref
		}
	})
}

// The weights that LLVM gives the likely and the unlikely side of llvm.expect.
const likelyWeight, unlikelyWeight = 2000, 1

// Weights returns the branch weights of a branch, a switch or a select, and whether they come from a
// hint in the source rather than from a profile.
func (f *Func) Weights(inst value.User) (w []uint32, fromHint bool) {
	w, marked := f.parseWeights(f.getAttachment(inst, "!prof"))
	// Before LLVM 19 only the numbers tell.
	unusual := func(n uint32) bool { return n != likelyWeight && n != unlikelyWeight }
	return w, marked || slices.Contains(w, likelyWeight) && !slices.ContainsFunc(w, unusual)
}

// HasProfile reports whether the function's branch weights are counts from a run of the program.
func (f *Func) HasProfile() bool { return f.GetEntryCount() >= 0 }

// GetEntryCount returns how often a profile saw the function called, or -1.
func (f *Func) GetEntryCount() int64 {
	if ref := f.header().profile; ref != "" {
		if fields := f.getFields(ref); len(fields) >= 2 && fields[0] == `!"function_entry_count"` {
			count, _ := parseIntField(fields[1])
			return count
		}
	}
	return -1
}

func (f *Func) parseWeights(ref string) (w []uint32, marked bool) {
	if ref == "" {
		return nil, false
	}
	fields := f.getFields(ref)
	if len(fields) == 0 || fields[0] != `!"branch_weights"` {
		return nil, false
	}
	for _, field := range fields[1:] {
		if n, ok := parseIntField(field); ok {
			w = append(w, uint32(n))
		}
	}
	return w, slices.Contains(fields, `!"expected"`)
}

// SetWeights replaces the branch weights; nil removes them. Weights that were marked as a hint's stay so.
func (f *Func) SetWeights(inst value.User, w []uint32) {
	if len(w) == 0 {
		f.attach(inst, "!prof", "")
		return
	}
	node := []byte(`!{!"branch_weights"`)
	if _, marked := f.parseWeights(f.getAttachment(inst, "!prof")); marked {
		node = append(node, `, !"expected"`...)
	}
	for _, n := range w {
		node = fmt.Appendf(node, ", i32 %d", int32(n))
	}
	f.attach(inst, "!prof", f.add(string(node)+"}"))
}

const loopPrefix = "llvm.loop."

// listLoopEntries returns the properties and locations in a latch's node, after its reference to itself.
func (f *Func) listLoopEntries(latch ir.Terminator) []string {
	if ref := f.getAttachment(latch, "!llvm.loop"); ref != "" {
		if fields := f.getFields(ref); len(fields) > 0 {
			return fields[1:]
		}
	}
	return nil
}

// parseProperty takes apart !{!"llvm.loop.name", operands}.
func (f *Func) parseProperty(ref string) (name string, operands []string) {
	if fields := f.getFields(ref); len(fields) > 0 {
		name, _ = parseStringField(fields[0])
		return strings.TrimPrefix(name, loopPrefix), fields[1:]
	}
	return "", nil
}

// LoopProperty returns a property, named without "llvm.loop.", of the loop that latch closes. It is 1
// for true, and where the property has no number.
func (f *Func) LoopProperty(latch ir.Terminator, name string) (value int64, ok bool) {
	for _, ref := range f.listLoopEntries(latch) {
		found, operands := f.parseProperty(ref)
		if found != name {
			continue
		}
		if len(operands) > 0 {
			if n, ok := parseIntField(operands[0]); ok {
				return n, true
			}
		}
		return 1, true
	}
	return 0, false
}

// LoopProperty is an entry of a loop's metadata.
type LoopProperty struct {
	Name  string            // without "llvm.loop."
	Value constant.Constant // may be nil
}

// SetLoopProperties gives latch a new node, with the entries of like's, which may be nil or latch
// itself, and with props added to them or put in their place.
func (f *Func) SetLoopProperties(latch, like ir.Terminator, props ...LoopProperty) {
	entries := slices.DeleteFunc(slices.Clone(f.listLoopEntries(like)), func(ref string) bool {
		name, _ := f.parseProperty(ref)
		return slices.ContainsFunc(props, func(p LoopProperty) bool { return p.Name == name })
	})
	for _, p := range props {
		node := []byte("!{!" + quote(loopPrefix+p.Name))
		if p.Value != nil {
			node = f.Module.appendTypedConstant(append(node, ", "...), p.Value)
		}
		entries = append(entries, f.add(string(node)+"}"))
	}
	entries = slices.Insert(entries, 0, f.nextRef())
	f.attach(latch, "!llvm.loop", f.add("distinct !{"+strings.Join(entries, ", ")+"}"))
}
