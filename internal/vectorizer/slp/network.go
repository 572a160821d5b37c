package slp

import (
	"cmp"
	"slices"

	"llopt/internal/irbuild"
)

// An instruction shuffles two registers, so a shuffle of more becomes a network. Shuffles of the same registers
// form a family and share its steps: that gives the usual n log n transpose, and its relatives that join and separate channels.

// A sourceByte is a byte of a register, or a constant. Its zero value is a byte that does not matter.
type sourceByte struct {
	register   *register
	index      int
	isConstant bool
	value      int64
}

type pattern = [registerBytes]sourceByte

type network struct {
	target *irbuild.Subtarget
	steps  map[pattern]*register

	lastPattern pattern
	lastStep    *register
}

// buildNetworks leaves no shuffle with more than two source registers.
func buildNetworks(target *irbuild.Subtarget, shuffles []*register) {
	n := &network{target: target, steps: map[pattern]*register{}}
	for _, r := range shuffles {
		n.replaceConstantChannel(r)
	}
	for len(shuffles) > 0 {
		var unfinished []*register
		for _, family := range groupFamilies(shuffles) {
			if n.addStep(family) {
				unfinished = append(unfinished, family...)
			}
		}
		shuffles = unfinished
	}
}

// listSourceRegisters returns them in the order of their first use.
func (r *register) listSourceRegisters() (registers []*register) {
	for _, from := range r.sources {
		if from.register != nil && !slices.Contains(registers, from.register) {
			registers = append(registers, from.register)
		}
	}
	return registers
}

func groupFamilies(shuffles []*register) (families [][]*register) {
	indices := map[[registerBytes]*register]int{}
	for _, r := range shuffles {
		var key [registerBytes]*register
		copy(key[:], r.listSourceRegisters())
		i, ok := indices[key]
		if !ok {
			i, indices[key], families = len(families), len(families), append(families, nil)
		}
		families[i] = append(families[i], r)
	}
	return families
}

func (n *network) getStep(sources pattern) *register {
	// The bytes of a shuffle mostly ask for the same step one after another, and a pattern is slow to hash.
	if n.lastStep != nil && n.lastPattern == sources {
		return n.lastStep
	}
	step := n.steps[sources]
	if step == nil {
		step = &register{kind: shuffledRegister, sources: slices.Clone(sources[:])}
		n.steps[sources] = step
	}
	n.lastPattern, n.lastStep = sources, step
	return step
}

// replaceConstantChannel makes a register of the constant that is interleaved with three channels, so that two pairs result.
func (n *network) replaceConstantChannel(r *register) {
	const channelCount = 4
	first := slices.IndexFunc(r.sources, func(from sourceByte) bool { return from.isConstant })
	if first < 0 || len(r.listSourceRegisters()) != channelCount-1 {
		return
	}
	var splat pattern
	for i := range splat {
		splat[i] = r.sources[first]
	}
	for i, from := range r.sources {
		if neighbor := r.sources[i^1]; from == splat[0] && neighbor.register != nil {
			r.sources[i] = sourceByte{register: n.getStep(splat), index: neighbor.index}
		}
	}
}

// addStep brings a family closer to its end, and reports whether it has changed it.
func (n *network) addStep(family []*register) bool {
	const minSharingFamily = 3
	registers := family[0].listSourceRegisters()
	switch isCheap := func(r *register) bool { return n.target.GetShuffleCost(r.describeShuffle()) <= 1 }; {
	case len(registers) < 2, len(registers) == 2 && (len(family) < minSharingFamily || all(family, isCheap)):
		return false
	case n.tryZipRegisters(family, registers), n.groupBytes(family, registers):
		return true
	case len(registers) == 2:
		return false
	}
	for _, r := range family {
		for pair := range slices.Chunk(registers, 2) {
			n.mergeInPlace(r, pair)
		}
	}
	return true
}

// mergeInPlace takes the bytes that r needs of a pair from one register, which has them in their final positions.
func (n *network) mergeInPlace(r *register, pair []*register) {
	var merged pattern
	for i, from := range r.sources {
		if slices.Contains(pair, from.register) {
			merged[i] = from
		}
	}
	for i, from := range merged {
		if from.register != nil && len(pair) == 2 {
			r.sources[i] = sourceByte{register: n.getStep(merged), index: i}
		}
	}
}

// findElementSize returns the size of the aligned elements that r takes whole from its registers, up to half a register.
func (r *register) findElementSize() int {
	taken := slices.DeleteFunc(slices.Clone(r.sources), func(from sourceByte) bool { return from.register == nil })
	size := registerBytes / 2
	for size > 1 && (len(taken)%size != 0 || !allChunks(taken, size, isWholeElement)) {
		size /= 2
	}
	return size
}

// allChunks reports whether each group of size bytes passes the test.
func allChunks(bytes []sourceByte, size int, test func([]sourceByte) bool) bool {
	for chunk := range slices.Chunk(bytes, size) {
		if !test(chunk) {
			return false
		}
	}
	return true
}

func isWholeElement(bytes []sourceByte) bool {
	for i, from := range bytes {
		if from.register == nil || from.register != bytes[0].register || from.index != bytes[0].index+i {
			return false
		}
	}
	return bytes[0].index%len(bytes) == 0
}

// tryZipRegisters interleaves the registers in pairs, if each shuffle needs only the low or only the high halves of a pair.
func (n *network) tryZipRegisters(family, registers []*register) bool {
	const half = registerBytes / 2
	size := half
	for _, r := range family {
		size = min(size, r.findElementSize())
		halves := map[int]int{} // by pair
		for _, from := range r.sources {
			if i := slices.Index(registers, from.register); i >= 0 && i|1 < len(registers) {
				if known, ok := halves[i/2]; ok && known != from.index/half {
					return false
				}
				halves[i/2] = from.index / half
			}
		}
	}
	for _, r := range family {
		for j, from := range r.sources {
			i := slices.Index(registers, from.register)
			if i < 0 || i|1 >= len(registers) {
				continue
			}
			var zipped pattern
			for k := range zipped {
				zipped[k] = sourceByte{register: registers[i&^1+k/size%2], index: from.index&half + k/(2*size)*size + k%size}
			}
			index := from.index % half
			r.sources[j] = sourceByte{register: n.getStep(zipped), index: index/size*2*size + i%2*size + index%size}
		}
	}
	return true
}

// groupBytes sorts each register so that the bytes of each shuffle are adjacent, after which tryZipRegisters applies.
func (n *network) groupBytes(family, registers []*register) bool {
	listTaken := func(r, from *register) (taken []sourceByte) {
		for _, source := range r.sources {
			if source.register == from && !slices.Contains(taken, source) {
				taken = append(taken, source)
			}
		}
		return taken
	}
	size := len(listTaken(family[0], registers[0]))
	if len(family) < 2 || len(registers)%2 != 0 || size > registerBytes/2 || size&(size-1) != 0 ||
		!all(family, func(r *register) bool {
			return all(registers, func(from *register) bool { return len(listTaken(r, from)) == size })
		}) {
		return false
	}
	for members := range slices.Chunk(family, registerBytes/size) {
		for _, from := range registers {
			var grouped pattern
			for i, r := range members {
				copy(grouped[i*size:], listTaken(r, from))
			}
			for i, r := range members {
				for j, source := range r.sources {
					if source.register == from {
						r.sources[j] = sourceByte{register: n.getStep(grouped), index: i*size + slices.Index(grouped[i*size:], source)}
					}
				}
			}
		}
	}
	return true
}

// describeShuffle leaves out the constant bytes.
func (r *register) describeShuffle() irbuild.Shuffle {
	registers, s := r.listSourceRegisters(), irbuild.Shuffle{LaneBits: 8, Lanes: make([]irbuild.SourceLane, 0, len(r.sources))}
	for _, from := range r.sources {
		lane := irbuild.AnyLane
		if from.register != nil {
			lane = irbuild.SourceLane{Source: slices.Index(registers, from.register), Lane: from.index}
		}
		s.Lanes = append(s.Lanes, lane)
	}
	return s
}

// isCopy reports whether r is a shuffle that moves nothing.
func (r *register) isCopy() bool {
	if r == nil || r.kind != shuffledRegister {
		return false
	}
	var source *register
	for i, from := range r.sources {
		if source = cmp.Or(source, from.register); from.isConstant || from.register != nil && (from.register != source || from.index != i) {
			return false
		}
	}
	return source != nil
}

func (r *register) skipCopies() *register {
	for r.isCopy() {
		r = r.listSourceRegisters()[0]
	}
	return r
}
