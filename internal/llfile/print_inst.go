package llfile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// writeInstruction prints u from its fields, so that every edit shows. Calls and a few rare instructions have
// more to them than fields, and are printed from their source with the operands replaced.
func (p *printer) writeInstruction(u value.User) {
	n, op := p.getSideData(u), getOpcode(u)
	p.line = append(p.line[:0], "  "...)
	if v, ok := u.(value.Value); ok && !types.IsVoid(v.Type()) {
		p.line = append(p.appendValue(p.line, v), " = "...)
	}
	p.slots = appendSlots(p.slots[:0], u)
	flags := p.m.getPrintableFlags(u, op, &n)
	if op.form < formCall || !p.copyFromSource(u, &n, flags) {
		p.write(op.name)
		p.line = flags.appendTo(p.line)
		p.writeOperands(u, op)
	}
	p.write(p.dropInvalidWeights(u, n.attachments))
	p.out = append(append(p.out, p.line...), '\n')
}

// dropInvalidWeights drops branch weights that no longer match the branch, which LLVM would reject.
func (p *printer) dropInvalidWeights(u value.User, attachments string) string {
	if !strings.Contains(attachments, "!prof") {
		return attachments
	}
	expected := 0
	switch u := u.(type) {
	case *ir.TermBr:
		expected = 1
	case *ir.TermCondBr, *ir.InstSelect:
		expected = 2
	case *ir.TermSwitch:
		expected = len(u.Cases) + 1
	case *ir.TermIndirectBr:
		expected = len(u.ValidTargets)
	}
	if w, _ := p.parseWeights(findAttachment(attachments, "!prof")); expected == 0 || w == nil || len(w) == expected {
		return attachments
	}
	return dropAttachments(attachments, func(name string) bool { return name == "!prof" })
}

func (p *printer) writeOperands(u value.User, op *opcode) {
	switch op.form {
	case formIntBinary, formFloatBinary, formCompare:
		switch u := u.(type) {
		case *ir.InstICmp:
			p.write(" " + u.Pred.String())
		case *ir.InstFCmp:
			p.write(" " + u.Pred.String())
		}
		x, y := *p.slots[0], *p.slots[1]
		t := p.getCommonType(x, y)
		p.writeOperand(" ", x, t)
		p.write(", ")
		p.writeValue(y, t)
	case formCast:
		p.writeOperand(" ", *p.slots[0], p.getOutputType(*p.slots[0]))
		p.write(" to ")
		p.writeType(p.getOutputType(u.(value.Value)))
	case formList:
		p.writeOperandList(u)
	default:
		p.writeOwnForm(u)
	}
}

func (p *printer) writeOperandList(u value.User) {
	separator := " "
	for i, slot := range p.slots {
		p.writeOperand(separator, *slot, p.getOperandType(u, i, *slot))
		separator = ", "
	}
	var indices []uint64
	switch u := u.(type) {
	case *ir.InstExtractValue:
		indices = u.Indices
	case *ir.InstInsertValue:
		indices = u.Indices
	}
	for _, index := range indices {
		p.line = strconv.AppendUint(append(p.line, ", "...), index, 10)
	}
}

func (p *printer) writeOwnForm(u value.User) {
	switch u := u.(type) {
	case *ir.TermRet:
		if u.X == nil {
			p.write(" void")
		} else {
			p.writeOperand(" ", u.X, p.getReturnType())
		}
	case *ir.TermSwitch:
		p.writeOperand(" ", u.X, u.X.Type())
		p.writeOperand(", ", u.TargetDefault, types.Label)
		p.write(" [")
		for _, c := range u.Cases {
			p.writeOperand("\n    ", c.X, c.X.Type())
			p.writeOperand(", ", c.Target, types.Label)
		}
		p.write("\n  ]")
	case *ir.TermIndirectBr:
		p.writeOperand(" ", u.Addr, p.getOutputType(u.Addr))
		p.write(", [")
		for i, target := range u.ValidTargets {
			p.writeOperand(getSeparator(i), target, types.Label)
		}
		p.write("]")
	case *ir.InstPhi:
		p.writePhi(u)
	case *ir.InstAlloca:
		p.writeAlloca(u)
	case *ir.InstLoad:
		t := p.getOutputType(u)
		p.writeAccessKind(u.Atomic, u.Volatile)
		p.write(" ")
		p.writeType(t)
		p.writeOperand(", ", u.Src, p.getAddressType(t, u.Src))
		p.writeAccessOrder(u.SyncScope, u.Ordering, u.Align)
	case *ir.InstStore:
		t := p.getStoredType(u)
		p.writeAccessKind(u.Atomic, u.Volatile)
		p.writeOperand(" ", u.Src, t)
		p.writeOperand(", ", u.Dst, p.getAddressType(t, u.Dst))
		p.writeAccessOrder(u.SyncScope, u.Ordering, u.Align)
	case *ir.InstGetElementPtr:
		t := p.getElementType(u, u.ElemType)
		p.write(" ")
		p.writeType(t)
		p.writeOperand(", ", u.Src, p.getAddressType(t, u.Src))
		for _, index := range u.Indices {
			p.writeOperand(", ", index, index.Type())
		}
	case *ir.InstCall:
		p.writeNewCall(u)
	default:
		panic(fmt.Sprintf("llfile: cannot print a new %s", Opcode(u)))
	}
}

func getSeparator(i int) string {
	if i == 0 {
		return ""
	}
	return ", "
}

func (p *printer) writePhi(phi *ir.InstPhi) {
	t := p.getOutputType(phi)
	p.write(" ")
	p.writeType(t)
	p.write(" ")
	for i, inc := range phi.Incs {
		p.write(getSeparator(i))
		p.write("[ ")
		if p.needsCast(inc.X, t) {
			p.write(p.getEdgeCastName(phi, inc))
		} else {
			p.line = p.appendValue(p.line, inc.X)
		}
		p.line = append(p.appendValue(append(p.line, ", "...), inc.Pred), " ]"...)
	}
}

func (p *printer) writeAlloca(u *ir.InstAlloca) {
	if u.InAlloca {
		p.write(" inalloca")
	}
	if u.SwiftError {
		p.write(" swifterror")
	}
	p.write(" ")
	p.writeType(p.getElementType(u, u.ElemType))
	if u.NElems != nil {
		p.writeOperand(", ", u.NElems, u.NElems.Type())
	}
	p.writeAccessOrder("", enum.AtomicOrderingNone, u.Align)
	if space := u.Type().(*types.PointerType).AddrSpace; space != 0 {
		p.line = fmt.Appendf(p.line, ", addrspace(%d)", uint64(space))
	}
}

func (p *printer) writeAccessKind(atomic, volatile bool) {
	if atomic {
		p.write(" atomic")
	}
	if volatile {
		p.write(" volatile")
	}
}

func (p *printer) writeAccessOrder(scope string, ordering enum.AtomicOrdering, align ir.Align) {
	if scope != "" {
		p.write(" syncscope(" + quote(scope) + ")")
	}
	if ordering != enum.AtomicOrderingNone {
		p.write(" " + ordering.String())
	}
	if align != 0 {
		p.line = strconv.AppendUint(append(p.line, ", align "...), uint64(align), 10)
	}
}

// writeNewCall prints a call that a pass made.
func (p *printer) writeNewCall(call *ir.InstCall) {
	c := versionedCall{args: Args(call), sig: types.NewFunc(call.Type())}
	callee, _ := call.Callee.(*ir.Func)
	if in := p.intrinsics[callee]; in != nil {
		c = p.m.adaptToVersion(in, call)
		p.declare(c)
	} else if known := p.m.FuncOf(call.Callee); known != nil {
		if c.sig = p.getContentType(known.symbol).(*types.FuncType); known.header().convention != "" {
			p.write(" " + known.header().convention)
		}
	} else {
		for _, arg := range c.args {
			c.sig.Params = append(c.sig.Params, p.getOutputType(arg))
		}
	}

	if p.write(" "); c.sig.Variadic {
		p.writeType(c.sig)
	} else {
		p.writeType(c.sig.RetType)
	}
	if p.write(" "); c.name != "" {
		p.write("@" + quoteName(c.name))
	} else {
		p.writeValue(call.Callee, types.NewPointer(c.sig))
	}
	p.write("(")
	for i, arg := range c.args {
		t := p.getOutputType(arg)
		if p.typed != nil && i < len(c.sig.Params) {
			t = c.sig.Params[i]
		}
		p.write(getSeparator(i))
		p.writeType(t)
		p.write(" " + c.attrs[i])
		p.writeValue(arg, t)
	}
	p.write(")")
	if _, isAsm := call.Callee.(*ir.InlineAsm); isAsm {
		p.write(" nounwind")
	}
}

// declare needs no attributes: LLVM knows those of its intrinsics.
func (p *printer) declare(c versionedCall) {
	if p.declares[c.name] || p.m.Func(c.name) != nil {
		return
	}
	p.declares[c.name] = true
	text := fmt.Sprintf("declare %s @%s%s\n", p.m.TypeString(c.sig.RetType), quoteName(c.name), p.m.appendParams(nil, c.sig))
	p.declarations = append(p.declarations, declaration{c.name, text})
}

// copyFromSource copies u's text with its present operands and flags. It reports false if u has no text,
// or is a call that was made into another.
func (p *printer) copyFromSource(u value.User, n *sideData, flags Flags) bool {
	if n.end == 0 {
		return false
	}
	slots := p.slots
	if call, ok := u.(*ir.InstCall); ok && IsOpaque(call) {
		slots = slots[1:]
	} else if ok {
		if callee, _ := call.Callee.(*ir.Func); p.intrinsics[callee] != nil {
			return false
		}
	}
	if p.typed != nil {
		for _, slot := range slots {
			p.getOutputType(*slot) // it may reread other instructions, so get that over with
		}
	}
	src := p.reread(n)
	if len(src.operands) != len(slots) {
		return false
	}

	at := src.whole.start
	copyUpTo := func(s span) {
		p.write(p.m.src[at:s.start])
		at = s.end
	}
	if !src.opaque {
		copyUpTo(src.flagsAt)
		p.line = flags.appendTo(p.line)
	}
	assumptions := src.assumptions
	for i, o := range src.operands {
		for ; n.dropsAssumptions && len(assumptions) > 0 && assumptions[0].start < o.start; assumptions = assumptions[1:] {
			copyUpTo(assumptions[0])
		}
		// Keep the text of what cannot have changed: asm has words that llir lacks, and a cast callee no type.
		v := *slots[i]
		if c, isText := v.(*verbatim); isText && c.text == p.m.text(o.span) {
			continue
		} else if _, isAsm := v.(*ir.InlineAsm); isAsm {
			continue
		}
		copyUpTo(o.span)
		p.writeValue(v, o.typ)
	}
	copyUpTo(span{src.whole.end, src.whole.end})
	return true
}
