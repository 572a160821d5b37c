package lookup

import (
	"slices"

	"github.com/llir/llvm/ir"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// A Model is a family of functions from an index to an entry. Each is a function of line = Slope * index + Intercept.
type Model int

// The models. The index of the first two is from 0 to 255.
const (
	Affine  Model = iota // line
	Rounded              // line >> FractionBits
	Clamp                // Base + min(max(line, 0), Rise), with a slope of 1
)

const (
	// FractionBits is enough for any rounded line: the slopes that give the same 256 entries span at least 1 / (255 * 254).
	FractionBits = 16
	// MaxSlopeBits bounds the magnitude of a slope.
	MaxSlopeBits = 20
	// MaxInterceptBits bounds that of an intercept, so that three lines add up in 32 bits.
	MaxInterceptBits = 28
	// MaxBytes bounds the range of a table that is verified.
	MaxBytes = 4096
	// SampleCount is how many iterations give the indices at which the tables are probed.
	SampleCount = 4
)

// A Table is the memory that some loads of one type index from one address.
type Table struct {
	Model    Model
	Type     expr.Type
	Start    *expr.Node // the address of the entry with index 0
	Accesses []Access

	// First and Last are the least and the greatest index. They and the parameters of the model are live-ins that codegen defines.
	First, Last                  *expr.Node
	Slope, Intercept, Base, Rise *expr.Node
	// IsUnmodified says that no store writes the entries from First to Last.
	IsUnmodified *expr.Node
}

// An Access is one load from a table.
type Access struct {
	Load, Index *expr.Node
	// ModeledIndex is Index without the loads from the tables of earlier stages.
	ModeledIndex *expr.Node
}

// NewParameter returns a live-in that stands for no value of the input.
func NewParameter(g *expr.Graph, name string, t expr.Type) *expr.Node {
	return g.LiveIn(t, ir.NewParam(name, irbuild.Type(t, irbuild.Scalar)))
}

func newTable(g *expr.Graph, model Model, entryType expr.Type, start *expr.Node) *Table {
	newParameter := func(name string, t expr.Type) *expr.Node { return NewParameter(g, name, t) }
	t := &Table{Model: model, Type: entryType, Start: start, First: newParameter("first", expr.I64), Last: newParameter("last", expr.I64), IsUnmodified: g.True()}
	t.Slope, t.Intercept = newParameter("slope", t.GetLineType()), newParameter("intercept", t.GetLineType())
	t.Base, t.Rise = newParameter("base", entryType), newParameter("rise", entryType)
	if model != Clamp {
		g.SetRange(t.First, expr.Range{Hi: irbuild.MaxTableEntries - 1})
		g.SetRange(t.Last, expr.Range{Hi: irbuild.MaxTableEntries - 1})
		g.SetRange(t.Slope, expr.Range{Lo: -1 << MaxSlopeBits, Hi: 1<<MaxSlopeBits - 1})
		g.SetRange(t.Intercept, expr.Range{Lo: -1 << MaxInterceptBits, Hi: 1<<MaxInterceptBits - 1})
	}
	return t
}

// ListParameters returns the live-ins that a fit defines.
func (t *Table) ListParameters() []*expr.Node {
	if t.Model == Clamp {
		return []*expr.Node{t.Intercept, t.Base, t.Rise}
	}
	return []*expr.Node{t.Slope, t.Intercept}
}

// GetAlignment returns the alignment in bytes that every entry has.
func (t *Table) GetAlignment() int64 {
	return irbuild.GetAlignment(t.Accesses[0].Load.Src, t.Type)
}

func (t *Table) hasLoad(loads []*expr.Node) bool {
	return slices.ContainsFunc(t.Accesses, func(a Access) bool { return slices.Contains(loads, a.Load) })
}

// GetLineType returns the type in which the line is computed. That of a clamp may wrap: it is verified as it is computed.
func (t *Table) GetLineType() expr.Type {
	if t.Model == Clamp {
		return expr.I16
	}
	return expr.I32
}

// computeEntry returns the model's entry for an index.
func (t *Table) computeEntry(g *expr.Graph, index *expr.Node, target *irbuild.Subtarget) *expr.Node {
	x := g.Cast(expr.Trunc, index, t.GetLineType())
	switch {
	case t.Model == Clamp:
	case target.HasInstruction(irbuild.PairProducts):
		// The 32-bit product takes two to four times as long as x * (slope % 128) + (x * 128) * (slope / 128) in pairs of 16 bits.
		const lowBits = 7
		factors := g.Or(x, g.ByConst(expr.Shl, x, 16+lowBits))
		weights := g.Or(g.ByConst(expr.And, t.Slope, 1<<lowBits-1), g.ByConst(expr.Shl, g.ByConst(expr.AShr, t.Slope, lowBits), 16))
		x = g.Make(expr.Node{Op: expr.Intrinsic, Type: expr.I32, Name: expr.HalfProducts, Aux: (irbuild.MaxTableEntries - 1) << MaxSlopeBits, Args: []*expr.Node{factors, weights}})
	default:
		x = g.Mul(x, t.Slope)
	}
	return t.ApplyModel(g, g.Add(x, t.Intercept))
}

// ApplyModel returns the entry for a value of the line. The loop and the verification both use it.
func (t *Table) ApplyModel(g *expr.Graph, line *expr.Node) *expr.Node {
	switch t.Model {
	case Affine:
		return g.Resize(expr.SExt, line, t.Type)
	case Rounded:
		return g.Resize(expr.SExt, g.ByConst(expr.AShr, line, FractionBits), t.Type)
	default:
		if line = g.ByConst(expr.SMax, line, 0); t.Type == expr.I8 {
			line = g.Cast(expr.Trunc, g.ByConst(expr.SMin, line, 255), expr.I8)
		}
		return g.Add(g.Binary(expr.UMin, line, t.Rise), t.Base)
	}
}
