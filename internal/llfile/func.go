package llfile

import (
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ianlancetaylor/demangle"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"
)

// Func is a function, defined or declared.
type Func struct {
	Module *Module
	Name   string

	symbol      *symbol
	braces      span // its body; zero for a declaration
	original    atomic.Pointer[body]
	inlinedSize atomic.Int64         // 0 until GetInlinedSize has computed it
	loops       atomic.Pointer[bool] // cache of HasLoop

	body        *body
	edits       map[value.User]sideData
	editedAttrs atomic.Pointer[[]attribute]
	changed     bool
	removed     bool
	added       []string                // metadata nodes; see add
	intrinsics  map[*ir.Func]*intrinsic // those that passes asked for
	declared    map[string]*ir.Func     // the same, by name
	printed     *printed                // once printed
	dispatch    *Dispatch               // nil unless the function has versions
}

// IsDefined reports whether the function has a body.
func (f *Func) IsDefined() bool { return f.braces.end > 0 }

// Value returns the function as an operand.
func (f *Func) Value() *ir.Func {
	v, _ := f.header().value.(*ir.Func)
	return v
}

// Linkage returns the function's linkage.
func (f *Func) Linkage() enum.Linkage { return f.header().linkage }

// IsInterposable reports whether a call may do something other than what the definition shows: it may
// reach another definition, the definition has noipa, or a later pass adds a hook to it.
func (f *Func) IsInterposable() bool {
	return !f.IsDefined() || f.Module.isInterposable(f.header()) || f.HasAttr("noipa") || f.IsInstrumented()
}

// IsInstrumented reports whether LLVM is yet to add a call of an entry or exit hook to the function.
func (f *Func) IsInstrumented() bool {
	return f.HasAttr("instrument-function-entry", "instrument-function-exit", "instrument-function-entry-inlined", "instrument-function-exit-inlined")
}

// Section returns the section that the function is placed in, or "".
func (f *Func) Section() string { return f.header().section }

// Annotations returns the texts of the function's __attribute__((annotate("..."))).
func (f *Func) Annotations() []string { return f.Module.annotations()[f.GetSource()] }

// SourceName returns the function's name as its C++ or Rust source writes it, without parameters.
func (f *Func) SourceName() string { return Demangle(f.Name) }

// Demangle returns the name that a function with the given symbol has in the source, without parameters.
func Demangle(symbol string) string { return demangle.Filter(symbol, demangle.NoParams) }

// InputBody returns the text of the body in the input, braces included.
func (f *Func) InputBody() string { return f.Module.text(f.braces) }

// ContainsText reports whether the body in the input contains text.
func (f *Func) ContainsText(text string) bool { return strings.Contains(f.InputBody(), text) }

// Body returns the function for passes to edit. The first call parses it. The error is an *Error.
func (f *Func) Body() (*ir.Func, error) {
	if f.printed != nil {
		panic("llfile: Body of a function that is printed")
	}
	if f.body == nil {
		f.body = f.parse()
	}
	return f.body.ir, f.body.err
}

// Original returns the function as it is in the input. It must not be edited, and any goroutine may ask.
func (f *Func) Original() (*ir.Func, error) {
	if f.original.Load() == nil {
		f.original.CompareAndSwap(nil, f.parse())
	}
	return f.original.Load().ir, f.original.Load().err
}

// NewScratch returns a stand-in for f that takes the flags, metadata and declarations of
// instructions which will never be part of the body.
func (f *Func) NewScratch() *Func {
	scratch := &Func{Module: f.Module, Name: f.Name, symbol: f.symbol, braces: f.braces, body: f.body}
	scratch.editedAttrs.Store(f.editedAttrs.Load())
	return scratch
}

// MarkChanged says that Body was edited. Without it, the output has the input's text.
func (f *Func) MarkChanged() { f.changed = true }

// IsChanged reports whether MarkChanged was called.
func (f *Func) IsChanged() bool { return f.changed }

// Checkpoint returns a function that undoes all later edits of the body, its flags and metadata, the
// attributes and Changed, as often as it is called. Every block and instruction keeps its identity,
// though pointers to operand slots go stale. Both steps take time in proportion to the body, if that is
// parsed; if it is not, restoring forgets the parse.
func (f *Func) Checkpoint() (restore func()) {
	b, edits, attrs, changed := f.body, maps.Clone(f.edits), f.editedAttrs.Load(), f.changed
	restoreBody := func() {}
	if b != nil && b.err == nil {
		restoreBody = takeSnapshot(b.ir)
	}
	return func() {
		restoreBody()
		f.body, f.edits, f.changed, f.printed, f.dispatch = b, maps.Clone(edits), changed, nil, nil
		f.editedAttrs.Store(attrs)
	}
}

func takeSnapshot(fn *ir.Func) (restore func()) {
	blocks := slices.Clone(fn.Blocks)
	saved := make([]ir.Block, len(blocks))
	count := len(blocks)
	for _, b := range blocks {
		count += len(b.Insts)
	}
	copies := make([]value.User, 0, count)
	for i, b := range blocks {
		saved[i] = *b
		saved[i].Insts = slices.Clone(b.Insts)
		for _, inst := range b.Insts {
			copies = append(copies, duplicate(inst))
		}
		if b.Term != nil {
			copies = append(copies, duplicate(b.Term))
		}
	}
	return func() {
		fn.Blocks = slices.Clone(blocks)
		rest := copies
		for i, b := range blocks {
			*b = saved[i]
			b.Insts = slices.Clone(b.Insts)
			for j, inst := range b.Insts {
				overwrite(inst, rest[j])
			}
			if rest = rest[len(b.Insts):]; b.Term != nil {
				overwrite(b.Term, rest[0])
				rest = rest[1:]
			}
		}
	}
}
