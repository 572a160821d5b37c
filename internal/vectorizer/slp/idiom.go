package slp

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/expr"
)

// matchIdiom returns the low bits of n as an instruction for narrow lanes computes them, or nil.
func (l *lowering) matchIdiom(n *expr.Node, bits int) *expr.Node {
	if n.IsIndexOnly() {
		return nil
	}
	for _, match := range []func(n *expr.Node, bits int) *expr.Node{l.matchSaturation, l.matchAverage, l.matchHighProduct, l.matchNarrowingShift, l.matchWeightedSum, l.matchShortProduct} {
		if idiom := match(n, bits); idiom != nil {
			return idiom
		}
	}
	return nil
}

func matchRightShift(n *expr.Node) (x *expr.Node, amount int64, ok bool) {
	if x, amount, ok = n.ByConst(expr.LShr); !ok {
		x, amount, ok = n.ByConst(expr.AShr)
	}
	return x, amount, ok && amount > 0 && amount < int64(n.Type.Bits)
}

// matchAverage takes (a + b + 1) >> 1.
func (l *lowering) matchAverage(n *expr.Node, bits int) *expr.Node {
	g := l.g
	x, amount, ok := matchRightShift(n)
	if !ok || amount != 1 {
		return nil
	}
	sum := g.Sum(x)
	if sum.Const != 1 || len(sum.Terms) != 2 || sum.Terms[0].Factor != 1 || sum.Terms[1].Factor != 1 {
		return nil
	}
	a, b := sum.Terms[0].Node, sum.Terms[1].Node
	for i, which := range []irbuild.Instruction{irbuild.AverageBytes, irbuild.AverageWords} {
		if t := expr.Int(8 << i); l.hasInstruction(which) && n.Type.Bits > t.Bits && g.Range(a).Fits(expr.ZExt, t.Bits) && g.Range(b).Fits(expr.ZExt, t.Bits) {
			return g.Resize(expr.ZExt, newInstruction(g, which, t, l.narrower.GetLowBits(a, t.Bits), l.narrower.GetLowBits(b, t.Bits)), expr.Int(bits))
		}
	}
	return nil
}

// matchHighProduct takes (a * b) >> k, for factors of 16 bits and a product of more.
func (l *lowering) matchHighProduct(n *expr.Node, bits int) *expr.Node {
	g := l.g
	product, amount, ok := matchRightShift(n)
	if !ok || product.Op != expr.Mul || n.Type.Bits < 32 || amount >= 32 || amount+int64(bits) <= 16 || g.Range(product).Fits(expr.ZExt, 16) || g.Range(product).Fits(expr.SExt, 16) {
		return nil
	}
	dropsFill := amount+int64(bits) <= int64(n.Type.Bits) // so the kind of shift does not matter
	for _, form := range []struct {
		which            irbuild.Instruction
		extension, shift expr.Op
	}{{irbuild.UnsignedHighProducts, expr.ZExt, expr.LShr}, {irbuild.SignedHighProducts, expr.SExt, expr.AShr}} {
		for _, factors := range [][2]*expr.Node{{product.Args[1], product.Args[0]}, {product.Args[0], product.Args[1]}} {
			// A shift by fewer than 16 bits moves into the first factor.
			scale, r := max(16-amount, 0), g.Range(factors[0])
			if !l.hasInstruction(form.which) || n.Op != form.shift && !dropsFill || !g.Range(factors[1]).Fits(form.extension, 16) || !r.Fits(form.extension, int(16-scale)) {
				continue
			}
			a, b := g.ByConst(expr.Shl, l.narrower.GetLowBits(factors[0], 16), scale), l.narrower.GetLowBits(factors[1], 16)
			high := newInstruction(g, form.which, expr.I16, a, b)
			return g.Resize(form.extension, g.ByConst(form.shift, high, max(amount-16, 0)), expr.Int(bits))
		}
	}
	return nil
}

// matchNarrowingShift takes a shift from 32 bits into 16, and keeps what is known of its result for the pack.
func (l *lowering) matchNarrowingShift(n *expr.Node, bits int) *expr.Node {
	g := l.g
	x, amount, ok := matchRightShift(n)
	if !ok || bits != 16 || amount >= 32 || !g.Range(n).Fits(expr.SExt, 16) || l.narrower.FitsFewerBits(x, 32) || x.Type.Bits > 32 && !g.Range(x).Fits(expr.SExt, 32) ||
		x.Type.Bits < 32 || !l.hasInstruction(irbuild.PackToSignedWords) {
		return nil
	}
	return l.newKnownPack(g.ByConst(n.Op, l.narrower.GetLowBits(x, 32), amount), g.Range(n))
}

// newKnownPack narrows x, whose range fits 16 signed bits.
func (l *lowering) newKnownPack(x *expr.Node, r expr.Range) *expr.Node {
	packed := newPack(l.g, x, expr.SExt, 16)
	l.g.SetRange(packed, r)
	return packed
}

// matchShortProduct takes a product by a constant in 32 bits.
func (l *lowering) matchShortProduct(n *expr.Node, bits int) *expr.Node {
	if n.Op != expr.Mul {
		return nil
	}
	return l.newShortProduct(product{n.Args[0], n.Args[1]}, bits)
}

// newShortProduct multiplies with the instruction for pairs, and returns nil unless both factors fit 16 bits. That takes
// half the time of a full product. It serves lanes that stay wide anyway.
func (l *lowering) newShortProduct(p product, bits int) *expr.Node {
	g := l.g
	c, isConstant := p.weight.Int()
	if bits != 32 || l.narrower.MinBits < 32 || !isConstant || c&(c-1) == 0 || !l.hasInstruction(irbuild.PairProducts) || !g.Range(p.x).Fits(expr.SExt, 16) || !g.Range(p.weight).Fits(expr.SExt, 16) {
		return nil
	}
	return g.Intrinsic(shortProductName, expr.I32, l.narrower.GetLowBits(p.x, 32), g.Const(expr.I32, c&0xffff))
}

// A product is one term of a weighted sum.
type product struct{ x, weight *expr.Node }

// listProducts flattens the part of a sum that nothing else uses, and returns the invariant terms as one.
func (l *lowering) listProducts(root *expr.Node, bits int) (products []product, invariant *expr.Node) {
	g := l.g
	invariant = g.Zero(root.Type)
	var add func(n *expr.Node, sign int64)
	add = func(n *expr.Node, sign int64) {
		isPrivate := n == root || l.useCounts.Get(n) <= 1
		x, amount, isShift := n.ByConst(expr.Shl)
		switch {
		case n.IsInvariant():
			invariant = g.Add(invariant, g.ByConst(expr.Mul, n, sign))
		case isPrivate && (n.Op == expr.Add || n.Op == expr.Sub) && (n == root || slices.ContainsFunc(n.Args, (*expr.Node).IsInvariant) || !l.narrower.FitsFewerBits(n, bits)):
			if add(n.Args[0], sign); n.Op == expr.Sub {
				sign = -sign
			}
			add(n.Args[1], sign)
		case isPrivate && n.Op == expr.Mul && n.Args[0].IsInvariant():
			products = append(products, product{n.Args[1], g.ByConst(expr.Mul, n.Args[0], sign)})
		case isPrivate && n.Op == expr.Mul && (n.Args[1].IsInvariant() || sign == 1):
			products = append(products, product{n.Args[0], g.ByConst(expr.Mul, n.Args[1], sign)})
		case isPrivate && isShift && amount%8 == 0 && amount > 0 && amount < int64(bits) && l.isSumOfLoads(x):
			for _, term := range g.Sum(x).Terms {
				products = append(products, product{g.ByConst(expr.Shl, term.Node, amount), g.Const(n.Type, sign*term.Factor)})
			}
		case isPrivate && isShift && amount >= 0 && amount < 8:
			products = append(products, product{x, g.Const(n.Type, sign<<amount)})
		default:
			products = append(products, product{n, g.Const(n.Type, sign)})
		}
	}
	add(root, 1)
	return products, invariant
}

// isSumOfLoads reports whether n adds or subtracts two loaded lanes, for one user.
func (l *lowering) isSumOfLoads(n *expr.Node) bool {
	return (n.Op == expr.Add || n.Op == expr.Sub) && l.useCounts.Get(n) <= 1 && all(n.Args, func(arg *expr.Node) bool { return l.getInfo(arg).class == loadedLane }) &&
		n.Args[0].Op == expr.ZExt && n.Args[1].Op == expr.ZExt
}

// joinFields makes one term of loaded terms that lie in different bytes of a word, which a shuffle can assemble.
func (l *lowering) joinFields(products []product) (joined []product) {
	var expanded []product
	for _, p := range products {
		if hasField := func(q product) bool { return q.x.Op == expr.Shl && l.getInfo(q.x).class == loadedLane }; !l.isSumOfLoads(p.x) || !slices.ContainsFunc(products, hasField) {
			expanded = append(expanded, p)
			continue
		}
		for _, term := range l.g.Sum(p.x).Terms {
			expanded = append(expanded, product{term.Node, l.g.ByConst(expr.Mul, p.weight, term.Factor)})
		}
	}
	for _, p := range expanded {
		i := slices.IndexFunc(joined, func(q product) bool {
			x, y := l.getInfo(p.x).bytes, l.getInfo(q.x).bytes
			return p.weight == q.weight && x != nil && y != nil && mergeBytes(expr.Or, x, y) != nil && mergeBytes(expr.Add, x, y) != nil
		})
		if i < 0 {
			joined = append(joined, p)
		} else {
			joined[i].x = l.g.Or(joined[i].x, p.x)
		}
	}
	return joined
}

func (p product) hasUnitWeight() bool { return p.weight.Is(1) || p.weight.Is(-1) }

// matchWeightedSum gives a sum one order of terms in every lane, and multiplies and adds its narrow terms in pairs.
func (l *lowering) matchWeightedSum(n *expr.Node, bits int) *expr.Node {
	if n.Op != expr.Add && n.Op != expr.Sub {
		return nil
	}
	g, low := l.g, func(x *expr.Node) *expr.Node { return l.narrower.GetLowBits(x, bits) }
	products, invariant := l.listProducts(n, bits)
	products = l.joinFields(products)
	slices.SortStableFunc(products, func(p, q product) int {
		return cmp.Or(l.compareShapes(p.x, q.x), l.getInfo(p.x).first.compare(l.getInfo(q.x).first))
	})
	var added, subtracted []*expr.Node
	for len(products) > 0 {
		p := products[0]
		products = products[1:]
		if i := slices.IndexFunc(products, func(q product) bool { return l.canPair(p, q, bits) }); i >= 0 {
			added, products = append(added, l.newPair(p, products[i], bits)), slices.Delete(products, i, i+1)
		} else if p.weight.Is(-1) {
			subtracted = append(subtracted, low(p.x))
		} else if short := l.newShortProduct(p, bits); short != nil {
			added = append(added, short)
		} else {
			added = append(added, g.Mul(low(p.x), low(p.weight)))
		}
	}
	total := g.Zero(expr.Int(bits))
	if len(added) == 0 {
		total, invariant = low(invariant), g.Zero(n.Type)
	}
	for _, term := range added {
		total = g.Add(total, term)
	}
	for _, term := range subtracted {
		total = g.Sub(total, term)
	}
	return g.Add(total, low(invariant))
}

func (l *lowering) canPair(p, q product, bits int) bool {
	g := l.g
	fit := func(extension expr.Op, a, b *expr.Node) bool {
		return g.Range(a).Fits(extension, bits/2) && g.Range(b).Fits(extension, bits/2)
	}
	switch x, y := l.getInfo(p.x), l.getInfo(q.x); {
	case !fit(expr.SExt, p.weight, q.weight):
		return false
	case bits == 32:
		isNarrow := l.narrower.MinBits < 32 || p.x.Op.IsExtension() && q.x.Op.IsExtension()
		return isNarrow && l.hasInstruction(irbuild.PairProducts) && fit(expr.SExt, p.x, q.x) && (!p.hasUnitWeight() || !q.hasUnitWeight())
	case bits == 16:
		// The instruction saturates, so the exact sum must fit.
		a, b := g.Range(p.weight), g.Range(q.weight)
		isExact := max(a.Hi, 0)+max(b.Hi, 0) <= 128 && min(a.Lo, 0)+min(b.Lo, 0) >= -128
		isAdjacent := x.first.rowID == y.first.rowID && y.first.column-x.first.column <= 4
		return l.hasInstruction(irbuild.BytePairs) && isExact && fit(expr.ZExt, p.x, q.x) && x.class == loadedLane && y.class == loadedLane &&
			(isAdjacent || !p.hasUnitWeight() || !q.hasUnitWeight())
	}
	return false
}

func (l *lowering) newPair(p, q product, bits int) *expr.Node {
	which := irbuild.PairProducts
	if bits == 16 {
		which = irbuild.BytePairs
	}
	args := expr.MapAll([]*expr.Node{p.x, q.x, p.weight, q.weight}, func(x *expr.Node) *expr.Node { return l.narrower.GetLowBits(x, bits/2) })
	return newInstruction(l.g, which, expr.Int(bits), args...)
}
