package slp

import (
	"math/rand/v2"
	"slices"
	"testing"

	"llopt/internal/irbuild"
	"llopt/internal/llfile"
	"llopt/internal/target"
)

func newSubtarget(t *testing.T, triple, cpu string) *irbuild.Subtarget {
	t.Helper()
	m, err := llfile.Read("empty.ll", []byte("define void @f() {\n  ret void\n}\n"), llfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range m.Funcs() {
		return target.For(f, target.Override{Triple: triple, CPU: cpu}).NewSubtarget()
	}
	return nil
}

func listSubtargets(t *testing.T) []*irbuild.Subtarget {
	t.Helper()
	return []*irbuild.Subtarget{newSubtarget(t, "x86_64-linux-gnu", "x86-64"), newSubtarget(t, "x86_64-linux-gnu", "x86-64-v3"), newSubtarget(t, "aarch64-linux-gnu", "")}
}

// newShuffles returns count shuffles of inputCount loaded registers. getElement maps the index
// of an element of size bytes among all outputs to one among all inputs.
func newShuffles(count, inputCount, size int, getElement func(index int) int) (shuffles []*register) {
	var inputs []*register
	for range inputCount {
		inputs = append(inputs, &register{kind: loadedRegister})
	}
	var sources []sourceByte
	for index := range count * registerBytes / size {
		first := getElement(index) * size
		for offset := first; offset < first+size; offset++ {
			sources = append(sources, sourceByte{register: inputs[offset/registerBytes], index: offset % registerBytes})
		}
	}
	for chunk := range slices.Chunk(sources, registerBytes) {
		shuffles = append(shuffles, &register{kind: shuffledRegister, sources: chunk})
	}
	return shuffles
}

// newTranspose treats the elements of count registers as a matrix of rowCount rows.
func newTranspose(count, size, rowCount int) []*register {
	columnCount := count * registerBytes / size / rowCount
	return newShuffles(count, count, size, func(index int) int { return index%rowCount*columnCount + index/rowCount })
}

// traceByte follows a byte through shuffles to a loaded register or a constant.
func traceByte(from sourceByte) sourceByte {
	for from.register != nil && from.register.kind == shuffledRegister {
		from = from.register.sources[from.index]
	}
	return from
}

// listSteps returns the shuffles and all the shuffles that they are made from.
func listSteps(shuffles []*register) []*register {
	steps := slices.Clone(shuffles)
	for i := 0; i < len(steps); i++ {
		for _, input := range steps[i].listSourceRegisters() {
			if input.kind == shuffledRegister && !slices.Contains(steps, input) {
				steps = append(steps, input)
			}
		}
	}
	return steps
}

func newRandomShuffles(random *rand.Rand) (shuffles []*register) {
	count, inputCount, size := 1+random.IntN(8), 1+random.IntN(8), 1<<random.IntN(4)
	elementCount := inputCount * registerBytes / size
	switch random.IntN(4) {
	case 0: // joins channels
		shuffles = newTranspose(count, size, count)
	case 1: // separates channels
		shuffles = newTranspose(count, size, registerBytes/size)
	case 2:
		stride := 1 + random.IntN(8)
		shuffles = newShuffles(count, inputCount, size, func(index int) int { return index * stride % elementCount })
	default:
		shuffles = newShuffles(count, inputCount, size, func(int) int { return random.IntN(elementCount) })
	}
	// One channel, or some random bytes, become constants or holes.
	replacements := []sourceByte{{}, {isConstant: true}, {isConstant: true, value: 255}}
	form, channel := random.IntN(3), random.IntN(4)
	for _, r := range shuffles {
		for i := range r.sources {
			if form == 0 && i/size%4 == channel {
				r.sources[i] = replacements[channel%len(replacements)]
			} else if form == 1 && random.IntN(8) == 0 {
				r.sources[i] = replacements[random.IntN(len(replacements))]
			}
		}
	}
	return shuffles
}

func TestNetworksKeepEveryByte(t *testing.T) {
	subtargets := listSubtargets(t)
	for seed := range uint64(3000) {
		shuffles := newRandomShuffles(rand.New(rand.NewPCG(seed, 0)))
		var expected [][]sourceByte
		for _, r := range shuffles {
			expected = append(expected, slices.Clone(r.sources))
		}
		buildNetworks(subtargets[int(seed)%len(subtargets)], shuffles)
		for i, r := range shuffles {
			for j, from := range expected[i] {
				if actual := traceByte(r.sources[j]); from != (sourceByte{}) && actual != from {
					t.Fatalf("seed %d: byte %d of shuffle %d is %+v, expected %+v", seed, j, i, actual, from)
				}
			}
		}
		for _, step := range listSteps(shuffles) {
			if count := len(step.listSourceRegisters()); count > 2 {
				t.Fatalf("seed %d: a step has %d source registers, expected at most 2", seed, count)
			}
		}
	}
}

func TestTransposeSharesSteps(t *testing.T) {
	for _, subtarget := range listSubtargets(t) {
		for _, c := range []struct{ rowCount, expected int }{{4, 4 * 2}, {8, 8 * 3}, {16, 16 * 4}} {
			shuffles := newTranspose(c.rowCount, registerBytes/c.rowCount, c.rowCount)
			buildNetworks(subtarget, shuffles)
			if actual := len(slices.DeleteFunc(listSteps(shuffles), (*register).isCopy)); actual != c.expected {
				t.Errorf("a transpose of %d rows takes %d shuffles, expected %d", c.rowCount, actual, c.expected)
			}
		}
	}
}
