package loopgen

import (
	"fmt"
	"strings"
)

// The parts in this file have indices that are affine only in segments of the loop, for index-set splitting.

func (g *generator) loadAt(a *array, index string, t scalar) string {
	return g.convert(value{a.sub(index), a.element}, t)
}

// writeBorder reads neighbours that are clamped, mirrored, wrapped or skipped at the ends, or treats some iterations apart.
func (g *generator) writeBorder() {
	t, index := g.chooseChainType(), pick(g, i32, i32, i64)
	data, end, sum := g.newUnstridedArray(t, 2), fmt.Sprintf("(%s)%s", index, pick(g, "n", "n", "n", "m")), g.declareLocal(t, g.drawOperand(t))
	// In each form, @ is the index and $ its bound.
	form := pick(g, "@ < 0 ? 0 : @ >= $ ? $ - 1 : @", "@ < 0 ? -@ : @ < $ ? @ : 2 * $ - 2 - @", "@ < 0 ? @ + $ : @ >= $ ? @ - $ : @",
		"(@ + $) % $", "@ > $ - 1 ? $ - 1 : @", "@ > 0 ? @ : 0", "@ == $ ? 0 : @", "@", "@")
	guard := pick(g, "@ >= 0 && @ < $", "(u32)@ < (u32)$", "@ != 0", "@ != $ - 1", "@ < $ / 2", "@ > k", "@ != (x & 63)")
	addTap := func(offset string) []string {
		at := g.newName("at")
		expand := strings.NewReplacer("@", at, "$", end).Replace
		update := fmt.Sprintf("%s = %s;", sum, g.combine(t, sum, "+", g.loadAt(data, expand(form), t)))
		if form == "@" {
			update = fmt.Sprintf("if (%s) %s", expand(guard), update)
		}
		if form != "@" && g.chance(10) {
			update = fmt.Sprintf("if ((u64)(%s) >= (u64)m) panic(i); %s", expand(form), update)
		}
		return []string{fmt.Sprintf("%s %s = (%[1]s)i + %[3]s;", index, at, offset), update}
	}
	if g.chance(25) {
		g.skeleton.most = min(g.skeleton.most, max(g.skeleton.least, 600))
		g.emit(formatBlock(fmt.Sprintf("for (%s j = %s; j <= (%[1]s)k; j++)", index, pick(g, "0", "-(i32)k")), addTap(pick(g, "j", "-j"))...)...)
	} else {
		for range 1 + g.IntN(3) {
			g.emit(addTap(pick(g, "0", "1", "-1", "2", "-2", "5", "(i32)k", "-(i32)k"))...)
		}
	}
	g.useOnce(t, sum)
}

// writeRing reads or writes at a position that wraps around, or that lags behind the index.
func (g *generator) writeRing() {
	t, index := g.chooseChainType(), pick(g, i32, u32, i64, u64)
	data := g.newUnstridedArray(t, 2)
	size := g.declareCarried("size", index, pick(g, "n / 2 + 1", "n / 3 + 1", "n + 1", "k + 1", "20 + k", "64", "100"))
	position := g.declareCarried("position", index, pick(g, "0", "k % "+size, size+" - 1", "(x & 63) % "+size))
	expand := strings.NewReplacer("@", position, "$", size).Replace
	at, update := position, ""
	if g.chance(40) {
		at = expand(pick(g, "(@ + i) % $", "(@ + i) & ($ - 1)", "(@ + i) & ((16 << (k & 3)) - 1)", "(@ + 2 * i) & 63", "(u8)(@ + i)", "(@ + i) / $", "(@ - i) & 127"))
	} else {
		update = expand(pick(g, "@ = (@ + 1) % $;", "if (++@ == $) @ = 0;", "if (++@ >= $) @ -= $;", "@ = @ + 1 < $ ? @ + 1 : 0;",
			"@ = @ == 0 ? $ - 1 : @ - 1;", "@ = (@ + 1) & ($ - 1);", "@ = (@ + 2) & 127;", "@ = (@ + 3) % $;", "@ = i;", "@ = i + 2;"))
	}
	if loaded := g.declareLocal(t, g.loadAt(data, at, t)); g.chance(50) {
		g.emit(g.assign(data, data.sub(at), t, g.combine(t, loaded, "+", g.drawLeaf(t))))
	} else {
		g.useOnce(t, loaded)
	}
	if g.emit(update); g.chance(60) {
		g.addLiveOut(index, position)
	}
}

// writePivot reads in each iteration an element of the row that it writes.
func (g *generator) writePivot() {
	t := g.chooseChainType()
	data := g.newUnstridedArray(t, 3)
	own := pick(g, "i", "i", "i", "i + 1", "2 * i", "(i64)n - (i64)i")
	pivot, other := g.loadAt(data, pick(g, "k", "0", "n / 2", "m", "x & 31"), t), g.drawLeaf(t)
	if g.chance(50) { // a row of the same array, which earlier iterations may have written
		other = g.loadAt(data, pick(g, "i + m", "(i64)i - (i64)k", "(i64)i - 20", "i + k"), t)
	}
	detour, current := g.declareLocal(t, g.combine(t, pivot, "+", other)), g.loadAt(data, own, t)
	g.emit(pick(g,
		g.assign(data, data.sub(own), t, detour),
		g.assign(data, data.sub(own), t, fmt.Sprintf("(%s < %s ? %[1]s : %[2]s)", detour, current)),
		fmt.Sprintf("if (%s < %s) %s", detour, current, g.assign(data, data.sub(own), t, detour)),
	))
}
