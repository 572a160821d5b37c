package llfile

import (
	"fmt"
	"slices"
	"strings"
)

// A metadataCopier gives a copy of a function its own subprogram, as LLVM requires, and its own of every node within that.
type metadataCopier struct {
	w          *writer
	subprogram string
	isLocal    map[string]bool
	copies     map[string]string
}

func newMetadataCopier(w *writer, subprogram string) *metadataCopier {
	return &metadataCopier{w, subprogram, map[string]bool{subprogram: true}, map[string]string{}}
}

// localKinds start the nodes that may lie within a subprogram. A local type stays with the original.
var localKinds = []string{"!DILocation(", "!DILexicalBlock", "!DILocalVariable(", "!DILabel(", "!{"}

func (c *metadataCopier) needsCopy(ref string) bool {
	isLocal, isKnown := c.isLocal[ref]
	if isKnown || len(ref) < 2 || !isDigit(ref[1]) {
		return isLocal
	}
	c.isLocal[ref] = false // a loop's node refers to itself
	node := strings.TrimSpace(strings.TrimPrefix(c.w.m.getNodeText(ref), "distinct"))
	isLocal = strings.HasPrefix(node, "!DIAssignID(")
	if slices.ContainsFunc(localKinds, func(prefix string) bool { return strings.HasPrefix(node, prefix) }) {
		for l := lexAll(node); l.tok != tokEOF && !isLocal; l.next() {
			isLocal = l.tok == tokMetadata && c.needsCopy(l.text())
		}
	}
	c.isLocal[ref] = isLocal
	return isLocal
}

// mapText returns text with references to the copies, which it defines.
func (c *metadataCopier) mapText(text string) string {
	if c.subprogram == "" {
		return text
	}
	return replaceTokens(text, tokMetadata, func(l *lexer) string {
		ref := l.text()
		if !c.needsCopy(ref) {
			return ref
		}
		if c.copies[ref] == "" {
			c.copies[ref] = fmt.Sprint("!", c.w.nextNode)
			c.w.nextNode++
			node := c.w.m.getNodeText(ref)
			if ref == c.subprogram { // the nodes that it retains belong to the original
				fields := slices.DeleteFunc(splitFields(node), func(field string) bool { return strings.HasPrefix(field, "retainedNodes:") })
				node = "distinct !DISubprogram(" + strings.Join(fields, ", ") + ")"
			}
			node = c.mapText(node)
			fmt.Fprintf(&c.w.nodes, "%s = %s\n", c.copies[ref], node)
		}
		return c.copies[ref]
	})
}
