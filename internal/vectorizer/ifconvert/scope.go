package ifconvert

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/vectorizer/expr"
)

// Limits on one loop, inner loops included. They keep the work on it bounded.
const (
	maxBlocks       = 128
	maxInstructions = 1500
)

// LoopScope if-converts one loop. As operands, it gives the view from inside that loop.
type LoopScope struct {
	*BodyBuilder
	Loop      *cfg.Loop
	outer     *LoopScope
	Preheader *ir.Block // the one block that enters the loop
	Latch     *ir.Block
	end       *ir.Block // the last block of branches that are no loop

	values     map[value.Value]*expr.Node
	inductions map[*ir.InstPhi]induction
	extended   map[extension]*expr.Node
	conditions map[*ir.Block]*expr.Node // under which a block runs, given that its dominator does
	inner      map[*cfg.Loop]*LoopScope
	skipped    map[*ir.Block]bool // LLVM's vector form of an inner loop, and what only a fallback exit reaches

	multipliesComplex bool

	// Of an inner loop:
	node          *expr.Node   // its Inner node
	last          *expr.Node   // the number of its last iteration, if known
	exitCondition *expr.Node   // when it ends
	panics        []*expr.Node // when it ends the program instead
	sweep         *Sweep       // what it has become, if it keeps its stores
	// final takes its values to what they became when memory accesses were moved out.
	final expr.Mapping
}

func (conv *Converter) newLoopScope(loop *cfg.Loop, outer *LoopScope) *LoopScope {
	depth := 0
	if outer != nil {
		depth = outer.depth + 1
	}
	return &LoopScope{
		BodyBuilder: conv.NewBodyBuilder(depth), Loop: loop, outer: outer, exitCondition: conv.Graph.False(),
		values: map[value.Value]*expr.Node{}, inductions: map[*ir.InstPhi]induction{}, extended: map[extension]*expr.Node{},
		conditions: map[*ir.Block]*expr.Node{}, inner: map[*cfg.Loop]*LoopScope{}, skipped: map[*ir.Block]bool{},
	}
}

// Convert if-converts a loop within outer, which is nil for the loop to vectorize.
func (conv *Converter) Convert(loop *cfg.Loop, outer *LoopScope) (*LoopScope, error) {
	s := conv.newLoopScope(loop, outer)
	if err := s.checkCanonicalForm(); err != nil {
		return nil, err
	}
	carried, err := s.convertHeader()
	if err != nil {
		return nil, err
	}
	for _, b := range loop.Blocks {
		switch home := conv.CFG.LoopOf(b); {
		case b != loop.Header && len(s.preds(b)) == 0:
			s.skipped[b] = true
		case s.depth == 0 && s.memory == nil && conv.isComplexFallback(b, loop):
			err = s.skipComplexFallback(b)
		case home == loop:
			err = s.convertBlock(b)
		case home.Parent == loop && home.Header == b:
			err = s.convertInnerLoop(home)
		}
		if err != nil {
			return nil, err
		}
	}
	rest := s.Body.Carried
	for _, phi := range carried {
		for _, next := range s.Value(cfg.Incoming(phi, s.Latch)).Lanes() {
			rest[0].Next, rest = next, rest[1:]
		}
	}
	return s, nil
}

func (s *LoopScope) checkCanonicalForm() error {
	preds := s.CFG.Preds(s.Loop.Header)
	switch {
	case s.depth > expr.MaxDepth:
		return remark.Reject("TooDeep", "loops are nested more than %d deep inside it", expr.MaxDepth)
	case len(s.Loop.Blocks) > maxBlocks || CountInstructions(s.Loop) > maxInstructions:
		return remark.Reject("TooLarge", "its body has more than %d blocks or %d instructions", maxBlocks, maxInstructions)
	case !s.InVectorLoop && (GetMaxLanes(s.Loop) > maxShortLanes && s.memory == nil && (!s.unrollsInnerLoops || s.depth > 0) || GetMaxLanes(s.Loop) > 0 && s.HasProperty(s.Loop, "isvectorized")):
		return errAlreadyVector
	case len(preds) != 2 || len(s.Loop.Latches) != 1:
		return remark.Reject("ControlFlow", "it is entered or repeated by a jump that cannot be redirected")
	}
	s.Latch = s.Loop.Latches[0]
	s.Preheader = preds[1-slices.Index(preds, s.Latch)]
	if !cfg.IsRedirectable(s.Preheader) {
		return remark.Reject("ControlFlow", "it is entered by a jump that cannot be redirected")
	}
	if s.outer == nil {
		return s.CheckCalls(s.Loop)
	}
	return nil
}

// convertHeader returns the phis that are no inductions, in the order of Carried.
func (s *LoopScope) convertHeader() ([]*ir.InstPhi, error) {
	var carried []*ir.InstPhi
	for _, phi := range cfg.Phis(s.Loop.Header) {
		t, lanes, ok := getElementAndCount(phi.Type())
		if !ok {
			return nil, rejectType(phi.Type())
		}
		if s.outer != nil {
			s.values[phi] = s.outer.Value(cfg.Incoming(phi, s.Preheader))
		} else {
			s.values[phi] = s.Converter.Value(cfg.Incoming(phi, s.Preheader))
		}
		if ind, ok := s.findInduction(phi); ok {
			s.inductions[phi] = ind
			s.values[phi] = ind.at(s.Graph, s.depth)
			continue
		}
		inits := s.values[phi].Lanes()
		s.values[phi] = s.packLanes(lanes, func(lane int) *expr.Node {
			c := expr.Carried{Phi: s.Graph.Phi(t, s.depth, len(s.Body.Carried)), Init: inits[lane]}
			s.Body.Carried = append(s.Body.Carried, c)
			return c.Phi
		})
		carried = append(carried, phi)
	}
	return carried, nil
}

var errAlreadyVector = remark.Reject("AlreadyVector", "it already works on vectors")

func rejectType(t types.Type) error {
	if _, ok := t.(*types.VectorType); ok {
		return errAlreadyVector
	}
	return remark.Reject("UnsupportedType", "it computes with the type %s, which has no vector form", t)
}

// Value returns the node of v as the loop sees it.
func (s *LoopScope) Value(v value.Value) *expr.Node {
	if n := s.values[v]; n != nil {
		return n
	}
	switch b := s.CFG.BlockOf(v); {
	case b != nil && s.memory == nil && s.Loop.Contains(b):
		inner := s.findInnerLoop(b)
		return inner.getLiveOut(inner.Value(v))
	case s.outer != nil:
		return s.outer.Value(v)
	}
	return s.Converter.Value(v)
}

// findInnerLoop returns the scope of the child loop that holds b, or nil.
func (s *LoopScope) findInnerLoop(b *ir.Block) *LoopScope {
	for loop := s.CFG.LoopOf(b); loop != nil && loop != s.Loop; loop = loop.Parent {
		if loop.Parent == s.Loop {
			return s.inner[loop]
		}
	}
	return nil
}

func (s *LoopScope) convertBlock(b *ir.Block) error {
	if choice, ok := b.Term.(*ir.TermSwitch); ok && !IsConvertible(choice.X) {
		return rejectType(choice.X.Type())
	}
	if err := s.convertCondition(b); err != nil {
		return err
	}
	predicate := s.getPredicate(b, s.Loop.Header)
	for _, inst := range b.Insts {
		s.Graph.Source = inst
		if err := s.convertInstruction(b, inst, predicate); err != nil {
			return err
		}
	}
	s.convertExits(b, predicate)
	return nil
}

func (s *LoopScope) convertInstruction(b *ir.Block, inst ir.Instruction, predicate *expr.Node) error {
	if call, ok := inst.(*ir.InstCall); ok && (s.IsIgnorable(inst) || s.convertVoidCall(call, predicate)) {
		return nil
	}
	if s.Func.HasMetadata(inst, "nontemporal") {
		return remark.Reject("Volatile", "it makes a nontemporal access, which a vector of unknown alignment cannot keep")
	}
	var short value.Value
	if s.memory == nil {
		short = getShortFloat(inst)
	}
	if store, ok := inst.(*ir.InstStore); ok {
		t := store.Src.Type()
		if short != nil {
			t = types.I16
		}
		if err := checkAccess(t, store.Dst, store.Volatile || store.Atomic); err != nil {
			return err
		}
		for lane, v := range s.Value(store.Src).Lanes() {
			s.Body.Stores = append(s.Body.Stores, Store{Address: s.Graph.Plus(s.Value(store.Dst), int64(lane)*v.Type.Bytes()), Value: v, Predicate: predicate, Src: inst})
		}
		return nil
	}
	var n *expr.Node
	var err error
	if short != nil {
		n, err = s.convertShortFloat(b, inst, short, predicate)
	} else if n = s.convertPure(inst, s); n == nil {
		n, err = s.convertImpure(b, inst, predicate)
	}
	if err != nil {
		return err
	}
	s.values[inst.(value.Value)] = n
	s.speculatesFloats = s.speculatesFloats || !predicate.IsTrue() && slices.ContainsFunc(n.Lanes(), (*expr.Node).MayRaise)
	return nil
}

func (s *LoopScope) convertImpure(b *ir.Block, inst ir.Instruction, predicate *expr.Node) (*expr.Node, error) {
	switch inst := inst.(type) {
	case *ir.InstPhi:
		if b == s.Loop.Header {
			return s.values[inst], nil
		}
		if IsConvertible(inst) {
			return s.convertPhi(b, inst), nil
		}
	case *ir.InstLoad:
		if err := checkAccess(inst.ElemType, inst.Src, inst.Volatile || inst.Atomic); err != nil {
			return nil, err
		}
		t, lanes, _ := getElementAndCount(inst.ElemType)
		return s.packLanes(lanes, func(lane int) *expr.Node { return s.loadLane(t, predicate, inst, lane) }), nil
	case *ir.InstCall:
		if n := s.convertMaskedLoad(inst, predicate); n != nil {
			return n, nil
		}
		return s.convertCall(inst, predicate)
	}
	if v, ok := inst.(value.Value); ok {
		if _, ok := expr.TypeOf(v.Type()); !ok {
			return nil, rejectType(v.Type())
		}
	}
	for _, slot := range llfile.Operands(inst) {
		if _, ok := expr.TypeOf((*slot).Type()); !ok {
			return nil, rejectType((*slot).Type())
		}
	}
	return nil, remark.Reject("UnsupportedInstruction", "it holds an atomic operation, or another instruction with no vector form")
}

func checkAccess(t types.Type, pointer value.Value, ordered bool) error {
	element, _, ok := getElementAndCount(t)
	switch _, plain := expr.TypeOf(pointer.Type()); {
	case ordered:
		return remark.Reject("Volatile", "it makes a volatile or atomic access")
	case !ok || element.Bits < 8 || element.Bits&(element.Bits-1) != 0:
		return rejectType(t)
	case !plain:
		return rejectType(pointer.Type())
	}
	return nil
}

// CountInstructions counts the instructions of a loop.
func CountInstructions(loop *cfg.Loop) int {
	n := 0
	for _, b := range loop.Blocks {
		n += len(b.Insts) + 3*max(len(cfg.Succs(b))-2, 0) // a case is a test and a choice
	}
	return n
}
