package aarch64

import (
	"strconv"
	"strings"

	"llopt/internal/irbuild"
)

const none = irbuild.Scalarized

// costs gives the issue slots that an operation takes for one register of NEON and of SVE, where that is not one. A row may name an element size.
var costs = map[string][2]float64{
	"mul.32":       {2, 2},
	"mul.64":       {none, 2},
	"varshift":     {2, 1},
	"constdiv":     {5, 3},
	"constdiv.32":  {6, 4},
	"constdiv.64":  {none, 5},
	"minmax.64":    {2, 1},
	"copysign":     {1, 2},
	"frem":         {none, none},
	"ctpop.8":      {1, 1},
	"ctpop":        {3, 1},
	"ctlz.64":      {none, 1},
	"cttz":         {4, 2},
	"bitreverse":   {2, 1},
	"rotate":       {2, 3},
	"extend":       {0.5, 1}, // NEON has widening forms of most arithmetic
	"trunc":        {0.5, 1},
	"movemask":     {4, 4},
	"masked.load":  {2, 0},
	"masked.store": {2, 0},
}

func (neon) GetCost(operation string, bits int) float64 { return findCost(operation, bits, 0) }

func (sve) GetCost(operation string, bits int) float64 { return findCost(operation, bits, 1) }

func findCost(operation string, bits, column int) float64 {
	for _, name := range []string{operation + "." + strconv.Itoa(bits), operation} {
		if row, ok := costs[name]; ok {
			return row[column]
		}
	}
	return 1
}

// GetShuffleCost counts tbl, which takes a slot for each source, unless zip, uzp, trn or ext will do.
// Interleave groups are ld2 to ld4 and st2 to st4, at a slot for each register.
func (neon) GetShuffleCost(s irbuild.Shuffle) float64 {
	if s.IsIdentity() {
		return 0
	}
	return min(1+float64(s.CountSources()-1)/4, 1.5)
}

var intrinsicClasses = irbuild.IntrinsicClasses{
	{"load", ".sve.ld"},
	{"store", ".sve.st"},
	{"dot", "dot. dmulh. mull. .pmull"},
	{"permute", ".tbl .compact. xtn. xtun."},
	{"add", ".brkb. .cntp. .convert. ffr hadd. abd. addlp. addp. .fcvt"},
	{"control", ".get.fpcr"},
}

func (neon) ClassifyIntrinsic(name string) string {
	if !strings.HasPrefix(name, "aarch64.") {
		return ""
	}
	return intrinsicClasses.Find(name)
}
