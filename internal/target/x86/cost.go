package x86

import (
	"strconv"
	"strings"

	"llopt/internal/irbuild"
)

const none = irbuild.Scalarized

// costs gives the issue slots that an operation takes for one register, where that is not one. A row may name an element size.
var costs = map[string][levelCount]float64{
	"mul.8":         {7, 6, 6, 5},
	"mul.32":        {6, 2, 2, 1.5},
	"mul.64":        {8, 8, 8, 2},
	"signedproduct": {8, 1, 1, 1},
	"shift.8":       {2, 2, 2, 2},
	"ashr.8":        {4, 4, 4, 4},
	"ashr.64":       {4, 3, 3, 1},
	"varshift.8":    {22, 11, 11, 8},
	"varshift.16":   {22, 14, 7, 1},
	"varshift":      {10, 8, 1, 1},
	"constdiv.8":    {9, 9, 9, 8},
	"constdiv.16":   {3, 3, 3, 3},
	"constdiv.32":   {11, 8, 8, 7},
	"constdiv.64":   {none, none, none, none},
	"compare.64":    {7, 2, 1, 1},
	"ult":           {2, 2, 2, 1},
	"ult.64":        {8, 3, 3, 1},
	"select":        {3, 1.5, 1.5, 1},
	"minmax.32":     {4, 1, 1, 1},
	"minmax.64":     {10, 4, 3, 1},
	"minmax":        {2, 1, 1, 1},
	"abs":           {3, 1, 1, 1},
	"abs.64":        {4, 3, 3, 1},
	"sat.32":        {8, 5, 5, 4},
	"sat.64":        {12, 7, 7, 4},
	"trunc":         {1.5, 1.5, 2, 2},
	"extend":        {1.5, 1.5, 1.5, 1.5},
	"convert.64":    {none, none, none, 1},
	"uconvert":      {6, 6, 6, 1},
	"uconvert.64":   {none, none, none, 1},
	"minnum":        {6, 3, 3, 3},
	"minimum":       {16, 7, 7, 6},
	"rounding":      {none, 1, 1, 1},
	"round":         {none, 4, 4, 3},
	"copysign":      {3, 3, 3, 1},
	"fmuladd":       {2, 2, 1, 1},
	"frem":          {none, none, none, none},
	"ctpop.8":       {10, 6, 6, 6},
	"ctpop":         {16, 9, 9, 9},
	"ctlz":          {28, 18, 18, 2},
	"ctlz.8":        {18, 8, 8, 8},
	"ctlz.64":       {none, none, 26, 1},
	"cttz":          {18, 12, 12, 4},
	"bswap":         {7, 1, 1, 1},
	"bitreverse":    {20, 7, 7, 7},
	"rotate":        {3, 3, 3, 1},
	"shuffle":       {2, 1, 1.5, 1.5},
	"shuffle.8":     {7, 1, 2, 2},
	"shuffle.16":    {4, 1, 2, 2},
	"interleaved":   {2, 1.5, 2, 1.5},
	"interleaved.8": {8, 2.5, 3, 3},
	"fptosi.sat":    {none, none, none, none},
	"masked.load":   {none, none, 1, 0.25},
	"masked.store":  {none, none, 5, 0.5},
}

func (x *selector) GetCost(operation string, bits int) float64 {
	switch {
	case operation == "ctpop" && (bits >= 32 && x.Has("avx512vpopcntdq") || bits < 32 && x.Has("avx512bitalg")):
		return 1
	case operation == "masked.store" && x.hasSlowMaskedStores():
		return 40
	case operation == "fma" && !x.Has("fma") && !x.Has("fma4"):
		return none
	}
	for _, name := range []string{operation + "." + strconv.Itoa(bits), operation} {
		if row, ok := costs[name]; ok {
			return row[x.level]
		}
	}
	return 1
}

// hasSlowMaskedStores also holds for generic AVX2 code, which must run well on Zen 1 to 3.
func (x *selector) hasSlowMaskedStores() bool {
	isGeneric := x.Tune == "generic" || strings.HasPrefix(x.Tune, "x86-64")
	return x.level == avx2 && (isGeneric || x.HasTuning("slow-masked-store"))
}

var intrinsicClasses = irbuild.IntrinsicClasses{
	{"dot", ".pmadd .pmul .psad .vpdp .bmi. .pclmul"},
	{"permute", ".pshuf .pack .perm .vperm .compress"},
	{"add", ".pavg .psign .psll .psrl .psra .min. .max. .movmsk .pmovmsk .pblend .blendv .ptest"},
	{"convert", ".cvt"},
	{"control", ".stmxcsr .vzeroupper"},
}

func (*selector) ClassifyIntrinsic(name string) string {
	if !strings.HasPrefix(name, "x86.") {
		return ""
	}
	return intrinsicClasses.Find(name)
}
