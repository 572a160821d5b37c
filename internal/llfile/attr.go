package llfile

import (
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
)

// attribute is one of nounwind, align 8, memory(read), "key"="value".
type attribute struct {
	name, value string
	text        string // as the input writes it
}

func readAttribute(l *lexer) attribute {
	if l.tok != tokWord && l.tok != tokString {
		l.failUnexpected("an attribute or a type")
	}
	start, isWord := l.start, l.tok == tokWord
	a := attribute{name: unquote(l.text())}
	switch l.next(); {
	case l.accept('='), isWord && l.tok == tokNumber && (a.name == "align" || a.name == "cc"):
		if l.tok != tokString && l.tok != tokNumber {
			l.failUnexpected("an attribute's value")
		}
		a.value = unquote(l.text())
		l.next()
	case isWord:
		a.value = l.skipParens()
	}
	a.text = l.src[start:l.prevEnd]
	return a
}

// appendAttributes reads one attribute, or a reference to a group of them. Like LLVM, it takes a
// group that is not defined to be empty.
func (m *Module) appendAttributes(list []attribute, l *lexer) []attribute {
	if l.tok != tokHash {
		return append(list, readAttribute(l))
	}
	group := m.groups[l.take(tokHash, "")]
	if list == nil {
		return slices.Clip(group)
	}
	return append(list, group...)
}

func (m *Module) parseAttributes(text string) (list []attribute) {
	for l := lexAll(text); l.tok != tokEOF; {
		list = m.appendAttributes(list, &l)
	}
	return list
}

// findAttribute lets a later attribute override an earlier one, as LLVM does.
func findAttribute(list []attribute, name string) (value string, ok bool) {
	for _, a := range slices.Backward(list) {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

// attributes returns the function's attributes as they are now. An edit replaces the list.
func (f *Func) attributes() []attribute {
	if edited := f.editedAttrs.Load(); edited != nil {
		return *edited
	}
	return f.header().attrs
}

// Attr returns a function attribute: "" for optnone, "1,16" for vscale_range(1,16), "znver4" for
// "target-cpu"="znver4".
func (f *Func) Attr(name string) (value string, ok bool) { return findAttribute(f.attributes(), name) }

// GetInputAttr is Attr before any edit. Any goroutine may ask.
func (f *Func) GetInputAttr(name string) (value string, ok bool) {
	return findAttribute(f.header().attrs, name)
}

// HasAttr reports whether the function has any of these attributes.
func (f *Func) HasAttr(names ...string) bool {
	return slices.ContainsFunc(f.attributes(), func(a attribute) bool { return slices.Contains(names, a.name) })
}

// SetAttr adds or replaces a function attribute. A name with a dash is that of a string attribute.
func (f *Func) SetAttr(name, value string) {
	if old, ok := f.Attr(name); ok && old == value {
		return
	}
	a := attribute{name, value, name}
	switch isString := strings.Contains(name, "-"); {
	case isString && value != "":
		a.text = quote(name) + "=" + quote(value)
	case isString:
		a.text = quote(name)
	case value != "":
		a.text = name + "(" + value + ")"
	}
	f.RemoveAttr(name)
	f.editedAttrs.Store(new(append(slices.Clip(f.attributes()), a)))
}

// RemoveAttr removes a function attribute, if it is there.
func (f *Func) RemoveAttr(name string) {
	if _, ok := f.Attr(name); ok {
		f.editedAttrs.Store(new(slices.DeleteFunc(slices.Clone(f.attributes()), func(a attribute) bool { return a.name == name })))
	}
}

// DropMemoryEffects drops the function's assumptions about the memory that it touches.
func (f *Func) DropMemoryEffects() {
	for _, name := range []string{
		"memory", "readnone", "readonly", "writeonly", "argmemonly", "inaccessiblememonly",
		"inaccessiblemem_or_argmemonly", "nosync", "speculatable",
	} {
		f.RemoveAttr(name)
	}
}

// ParamAttr returns an attribute of a parameter of Body or Original: "" for noalias, "16" for align 16
// and dereferenceable(16), "i64 0, 5" for range(i64 0, 5).
func (f *Func) ParamAttr(p *ir.Param, name string) (value string, ok bool) {
	i := -1
	if original := f.original.Load(); original != nil && original.err == nil {
		i = slices.Index(original.ir.Params, p)
	}
	if i < 0 && f.body != nil && f.body.err == nil {
		i = slices.Index(f.body.ir.Params, p)
	}
	if i < 0 || !strings.Contains(f.header().params[i].attrs, name) {
		return "", false
	}
	return findAttribute(f.Module.parseAttributes(f.header().params[i].attrs), name)
}
