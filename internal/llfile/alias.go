package llfile

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
)

// NoAlias reports whether the metadata of two loads or stores proves that they touch different bytes.
// Scopes hold only within one execution of their declaration, so a caller that compares different
// iterations of a loop that contains one (see DeclaresAliasScope) must not use them.
func (f *Func) NoAlias(a, b ir.Instruction, useScopes bool) bool {
	m, onA, onB := f.Module, f.getSideData(a).attachments, f.getSideData(b).attachments
	if m.haveDisjointTypes(findAttachment(onA, "!tbaa"), findAttachment(onB, "!tbaa")) {
		return true
	}
	return useScopes && (m.excludes(findAttachment(onA, "!noalias"), findAttachment(onB, "!alias.scope")) ||
		m.excludes(findAttachment(onB, "!noalias"), findAttachment(onA, "!alias.scope")))
}

// DeclaresAliasScope reports whether inst calls llvm.experimental.noalias.scope.decl.
func (*Func) DeclaresAliasScope(inst ir.Instruction) bool {
	call, ok := inst.(*ir.InstCall)
	return ok && IntrinsicName(call) == "noalias.scope.decl"
}

// excludes follows the LangRef: in some domain, all the scopes of one access are in the other's noalias list.
func (m *Module) excludes(noalias, scopes string) bool {
	excluded := m.getFields(noalias)
	covered := map[string]bool{} // by domain
	for _, scope := range m.getFields(scopes) {
		fields := m.getFields(scope)
		if len(fields) < 2 {
			return false
		}
		soFar, seen := covered[fields[1]]
		covered[fields[1]] = (soFar || !seen) && slices.Contains(excluded, scope)
	}
	for _, all := range covered {
		if all {
			return true
		}
	}
	return false
}

// accessTag is !{base type, access type, offset}. A type is !{name, member, offset, member, offset...},
// where a scalar's only member is its parent, and the root has none.
type accessTag struct {
	base, access string
	offset       int64
}

func (m *Module) readAccessTag(ref string) (tag accessTag, ok bool) {
	fields := m.getFields(ref)
	if len(fields) < 3 {
		return tag, false
	}
	tag = accessTag{base: fields[0], access: fields[1]}
	tag.offset, ok = parseIntField(fields[2])
	// The types of -new-struct-path-tbaa start with their parent, and follow other rules.
	base := m.getFields(tag.base)
	return tag, ok && len(base) > 0 && strings.HasPrefix(base[0], `!"`)
}

// haveDisjointTypes follows matchAccessTags in LLVM's TypeBasedAliasAnalysis.cpp.
func (m *Module) haveDisjointTypes(refA, refB string) bool {
	a, okA := m.readAccessTag(refA)
	b, okB := m.readAccessTag(refB)
	if !okA || !okB || a == b {
		return false
	}
	common := m.findCommonAncestor(a.access, b.access)
	if common == "" { // different roots: unrelated type systems
		return false
	}
	if mayAlias, decided := m.reachesInto(a, b, common); decided {
		return !mayAlias
	}
	mayAlias, _ := m.reachesInto(b, a, common)
	return !mayAlias
}

func (m *Module) listAncestors(t string) (path []string) {
	for len(path) < MaxNesting {
		path = append(path, t)
		fields := m.getFields(t)
		if len(fields) < 2 {
			return path
		}
		t = fields[1]
	}
	return nil
}

func (m *Module) findCommonAncestor(a, b string) string {
	ofB := m.listAncestors(b)
	for _, t := range m.listAncestors(a) {
		if slices.Contains(ofB, t) {
			return t
		}
	}
	return ""
}

// reachesInto decides the matter if inner may be an access to a part of the object that outer accesses.
func (m *Module) reachesInto(outer, inner accessTag, common string) (mayAlias, decided bool) {
	if outer.base == outer.access && outer.access == common {
		return true, true
	}
	t, offset := outer.base, outer.offset
	for range MaxNesting {
		if t == inner.base {
			return offset == inner.offset || t == outer.access || inner.base == inner.access, true
		}
		fields := m.getFields(t)
		if len(fields) < 2 {
			return false, false
		}
		// Descend into the last member that starts at or before the offset.
		member, start := fields[1], int64(0)
		for i := 1; i+1 < len(fields); i += 2 {
			if at, _ := parseIntField(fields[i+1]); at <= offset {
				member, start = fields[i], at
			}
		}
		t, offset = member, offset-start
	}
	return true, true
}
