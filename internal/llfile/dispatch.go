package llfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
)

// A function with versions keeps its symbol, which becomes a dispatcher of a few instructions and tail calls:
//
//	f ──▶ f.avx2, if the feature word has its bit
//	 ├──▶ f.default, the function's own body
//	 └──▶ f.resolve, while the word is 0: it fills the word, and then chooses in the same way
//
// The versions of an inline function are link-once, each in its own comdat. In the function's comdat, they
// would be discarded with it while a copy of the dispatcher that LTO has inlined still calls them.

// DefaultSuffix is that of the version that has the function's own target.
const DefaultSuffix = "default"

// A Dispatch says how a function chooses among its versions.
type Dispatch struct {
	// Word names an i32 variable of feature bits, and Detector a function that sets and returns it.
	Word, Detector string
	Versions       []Version // in the order in which they are tried
}

// A Version is a copy of a function, from NewCopy, for processors that have a feature bit.
type Version struct {
	*Func
	Suffix string
	Bit    int
}

// CanHaveVersions reports whether a dispatcher can forward the function's calls to copies of it.
func (f *Func) CanHaveVersions() bool {
	h, m := f.header(), f.Module
	signature, ok := h.content.(*types.FuncType)
	hasParameter := func(attributes ...string) bool {
		return slices.ContainsFunc(h.params, func(p param) bool {
			return slices.ContainsFunc(m.parseAttributes(p.attrs), func(a attribute) bool { return slices.Contains(attributes, a.name) })
		})
	}
	return ok && !signature.Variadic && h.space == 0 && !h.isSpecial && !m.hasSummary && !f.symbol.id.numbered && len(m.addressTaken()[f.symbol.id]) == 0 &&
		h.linkage != enum.LinkageAvailableExternally && (!h.hasComdat || f.isInline()) && !f.HasNamedVersion(DefaultSuffix) && !f.HasNamedVersion("resolve") &&
		slices.Contains([]string{"", "ccc", "fastcc"}, h.convention) && !hasParameter("inalloca", "preallocated", "swifterror", "nest")
}

// HasNamedVersion reports whether the input has a symbol with the name of this version of the function.
func (f *Func) HasNamedVersion(suffix string) bool { return f.Module.HasSymbol(f.Name + "." + suffix) }

// IsVersion reports whether an earlier run of llopt wrote the function as a version of another.
func (f *Func) IsVersion() bool {
	name, _, ok := strings.CutLast(f.Name, ".")
	return ok && f.Module.HasSymbol(name+".resolve") && f.Module.HasSymbol(name+"."+DefaultSuffix)
}

// isInline reports whether every definition of the function in a program means the same.
func (f *Func) isInline() bool {
	return f.Linkage() == enum.LinkageLinkOnceODR || f.Linkage() == enum.LinkageWeakODR
}

// NewCopy returns a function with the body that f has in the input, and the attributes that it has now.
func (f *Func) NewCopy() *Func {
	copied := &Func{Module: f.Module, Name: f.Name, symbol: f.symbol, braces: f.braces}
	copied.editedAttrs.Store(new(f.attributes()))
	return copied
}

// GetSource returns the module's function of which f is a copy, or else f. Facts about the input are keyed by it.
func (f *Func) GetSource() *Func { return f.symbol.function }

// SetDispatch gives the function versions.
func (f *Func) SetDispatch(d *Dispatch) { f.dispatch = d }

// HasVersions reports whether SetDispatch was called.
func (f *Func) HasVersions() bool { return f.dispatch != nil }

// HasSymbol reports whether the input declares or defines this name.
func (m *Module) HasSymbol(name string) bool { return m.findSymbol(name) != nil }

// AddText appends definitions to the module.
func (m *Module) AddText(text string) { m.addedText += text }

// HasAddedText reports whether AddText was called.
func (m *Module) HasAddedText() bool { return m.addedText != "" }

// GetPointerType returns how the module writes a pointer to this type.
func (m *Module) GetPointerType(element string) string {
	if m.typedPointers {
		return element + "*"
	}
	return "ptr"
}

// DefineComdat returns the definition of a link-once symbol's comdat, and the word that puts the symbol into it.
// Mach-O has none, and merges such symbols by their names.
func (m *Module) DefineComdat(name string) (definition, clause string) {
	if strings.Contains(m.Triple, "apple") || strings.Contains(m.Triple, "darwin") {
		return "", ""
	}
	return "$" + quoteName(name) + " = comdat any\n", "comdat"
}

// writeVersions returns the text that takes the place of f's definition.
func (w *writer) writeVersions(f *Func) string {
	h := f.header()
	var parameters []string
	for i, p := range h.params {
		parameters = append(parameters, fmt.Sprintf("%s %%p%d", p.text, i))
	}
	list := "(" + strings.Join(parameters, ", ") + ")"

	dispatcher := f.NewCopy()
	dispatcher.DropMemoryEffects()
	dispatcher.RemoveAttr("norecurse")
	resolver := dispatcher.NewCopy()
	for _, attribute := range []string{"hot", "inlinehint"} {
		resolver.RemoveAttr(attribute)
	}
	resolver.SetAttr("cold", "")
	resolver.SetAttr("noinline", "")
	// Inlined into the dispatcher, the body would lose its debug information.
	f.SetAttr("noinline", "")

	definitions := []string{
		w.writeDispatcherHeader(dispatcher, list) + w.writeChoice(f, list, false),
		w.writeVersionHeader(resolver, "resolve", list, "") + w.writeChoice(f, list, true),
		w.writeVersionHeader(f, DefaultSuffix, w.listParameters(f), h.subprogram) + w.forbidUnstableInlining(w.writeBody(f, func(text string) string { return text })),
	}
	for _, v := range f.dispatch.Versions {
		copier := newMetadataCopier(w, h.subprogram)
		definitions = append(definitions, w.writeVersionHeader(v.Func, v.Suffix, w.listParameters(f), copier.mapText(h.subprogram))+
			w.callVersions(w.forbidUnstableInlining(w.writeBody(v.Func, copier.mapText)), v.Suffix))
	}
	return strings.Join(definitions, "\n\n")
}

// listParameters returns the parameters with the names that the body uses.
func (*writer) listParameters(f *Func) string {
	var parameters []string
	for _, p := range f.header().params {
		if p.id != (ident{}) {
			p.text += " %" + p.id.String()
		}
		parameters = append(parameters, p.text)
	}
	return "(" + strings.Join(parameters, ", ") + ")"
}

// writeDispatcherHeader keeps all that other code can see of the function. The debug information goes with the body.
func (w *writer) writeDispatcherHeader(f *Func, parameters string) string {
	header := w.writeHeader(f)
	l := lexAll(header)
	for l.tok != tokGlobal {
		l.skip()
	}
	l.next()
	text := header[:l.start] + parameters
	l.skipGroup()
	trailer := l.prevEnd
	for l.tok != tokEOF && (l.tok != tokMetadata || l.text() != "!dbg") {
		l.skip()
	}
	if l.tok == tokEOF {
		return text + header[trailer:]
	}
	text += header[trailer:l.start]
	l.next()
	return text + header[l.end:]
}

func (w *writer) writeVersionHeader(f *Func, suffix, parameters, subprogram string) string {
	h, name := f.header(), f.Name+"."+suffix
	linkage, trailer := "internal", slices.Clone(h.placement)
	if f.isInline() {
		definition, clause := w.m.DefineComdat(name)
		w.declarations.WriteString(definition)
		// A comdat follows a section, and comes before the rest.
		position := len(slices.DeleteFunc(slices.Clone(trailer), func(part string) bool { return !strings.HasPrefix(part, "section") }))
		linkage, trailer = "linkonce_odr hidden", slices.Insert(trailer, position, clause)
	}
	if subprogram != "" {
		trailer = append(trailer, "!dbg "+subprogram)
	}
	if h.profile != "" && suffix != "resolve" {
		trailer = append(trailer, "!prof "+h.profile)
	}
	return fmt.Sprintf("define %s %s @%s%s unnamed_addr%s %s ", linkage, strings.Join(h.result, " "), quoteName(name), parameters, w.defineGroup(f.attributes()), strings.Join(trailer, " "))
}

// writeChoice returns the body of the dispatcher, or of the resolver.
func (w *writer) writeChoice(f *Func, arguments string, resolves bool) string {
	var out strings.Builder
	h, d := f.header(), f.dispatch
	resultType, call := h.result[len(h.result)-1], "tail call"
	if strings.Contains(arguments, "byval") { // the copy is in the caller's frame
		call = "call"
	}
	forward := func(label, suffix string) {
		instruction := fmt.Sprintf("%s %s @%s%s", call, strings.Join(h.result, " "), quoteName(f.Name+"."+suffix), arguments)
		if resultType == "void" {
			fmt.Fprintf(&out, "%s:\n  %s\n  ret void\n", label, instruction)
		} else {
			fmt.Fprintf(&out, "%[1]s:\n  %%%[1]s.result = %[2]s\n  ret %[3]s %%%[1]s.result\n", label, instruction, resultType)
		}
	}
	if resolves {
		fmt.Fprintf(&out, "{\nentry:\n  %%features = call i32 @%s()\n", d.Detector)
	} else {
		fmt.Fprintf(&out, "{\nentry:\n  %%features = load atomic i32, %s @%s monotonic, align 4\n", w.m.GetPointerType("i32"), d.Word)
	}
	for i, v := range d.Versions {
		fmt.Fprintf(&out, "  %%bit%[1]d = and i32 %%features, %[2]d\n  %%has%[1]d = icmp ne i32 %%bit%[1]d, 0\n  br i1 %%has%[1]d, label %%version%[1]d, label %%next%[1]d\n", i, v.Bit)
		forward(fmt.Sprint("version", i), v.Suffix)
		fmt.Fprintf(&out, "next%d:\n", i)
	}
	if resolves {
		out.WriteString("  br label %default\n")
	} else {
		out.WriteString("  %is.unknown = icmp eq i32 %features, 0\n  br i1 %is.unknown, label %resolve, label %default\n")
		forward("resolve", "resolve")
	}
	forward("default", DefaultSuffix)
	return out.String() + "}"
}

// callVersions makes a version's calls skip the dispatchers of the functions that have the same version.
func (w *writer) callVersions(body, suffix string) string {
	return replaceTokens(body, tokGlobal, func(l *lexer) string {
		if s := w.m.symbols[l.ident()]; s != nil && s.function != nil && l.precedes('(') {
			if callee := s.function; callee.dispatch != nil && !callee.removed && callee.isFinalDefinition() && slices.ContainsFunc(callee.dispatch.Versions, func(v Version) bool { return v.Suffix == suffix }) {
				return "@" + quoteName(callee.Name+"."+suffix)
			}
		}
		return l.text()
	})
}

// isFinalDefinition reports whether calls from this module reach this body in every link. The dynamic linker may
// replace a symbol that is not dso_local, and another file's body of an inline function may round differently.
func (f *Func) isFinalDefinition() bool {
	isLocal := f.Linkage() == enum.LinkageInternal || f.Linkage() == enum.LinkagePrivate
	return !f.IsInterposable() && !f.isInline() && (isLocal || f.header().dsoLocal)
}

// replaceTokens returns text with each token of one kind replaced.
func replaceTokens(text string, which kind, replace func(l *lexer) string) string {
	var out strings.Builder
	at := 0
	for l := lexAll(text); l.tok != tokEOF; l.next() {
		if l.tok == which {
			out.WriteString(text[at:l.start] + replace(&l))
			at = l.end
		}
	}
	return out.String() + text[at:]
}
