package lookup

import (
	"slices"

	"llopt/internal/vectorizer/canonicalize"
	"llopt/internal/vectorizer/expr"
)

// A Scan is a loop that finds the least and the greatest value of each index of some tables.
type Scan struct {
	Tables []*Table
	Loop   *canonicalize.Loop
	// Bounds gives the phis that end as those values, by ModeledIndex.
	Bounds map[*expr.Node]Bounds
}

// Bounds are the phis of one index. Extension restores the index from their type.
type Bounds struct {
	Least, Greatest *expr.Node
	Extension       expr.Op
}

// NewScan returns the scan for the tables of one stage.
func (s *Set) NewScan(tables []*Table) *Scan {
	g, l := s.Loop.Graph, new(*s.Loop)
	l.Region = l.Copy()
	l.Stores, l.Carried, l.Hoisted, l.Preconditions = nil, nil, nil, nil
	scan := &Scan{tables, l, map[*expr.Node]Bounds{}}
	for _, table := range tables {
		for _, access := range table.Accesses {
			index := access.ModeledIndex
			if _, isScanned := scan.Bounds[index]; isScanned {
				continue
			}
			lane := laneTypes[slices.IndexFunc(laneTypes, func(lane laneType) bool { return g.Range(index).Fits(lane.extension, lane.Bits) })]
			addReduction := func(isMax bool) *expr.Node {
				op, phi := expr.GetMinMaxOp(isMax, lane.extension == expr.SExt), l.NewPhi(lane.Type, 0)
				l.Carried = append(l.Carried, expr.Carried{Phi: phi, Init: g.Identity(op, lane.Type), Next: g.Binary(op, phi, g.Cast(expr.Trunc, index, lane.Type))})
				return phi
			}
			scan.Bounds[index] = Bounds{addReduction(false), addReduction(true), lane.extension}
		}
	}
	return scan
}

type laneType struct {
	expr.Type
	extension expr.Op
}

// laneTypes have a minimum and a maximum on SSE2, apart from the last, which every index fits.
var laneTypes = []laneType{{expr.I8, expr.ZExt}, {expr.I16, expr.SExt}, {expr.I32, expr.SExt}}
