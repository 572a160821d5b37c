package irbuild

// TransposeGroups takes n fixed vectors, where n is a power of two, and transposes each n by n square of their lanes:
// lane g*n + i of result j is lane g*n + j of vector i. Where n lanes make 128 bits, each shuffle is one instruction.
func (b *Builder) TransposeGroups(vectors []Value) []Value {
	n := len(vectors)
	_, vf := GetElementAndVF(vectors[0])
	// Each round interleaves runs of twice as many lanes, from vectors twice as far apart.
	for run := 1; run < n; run *= 2 {
		previous := vectors
		vectors = Generate(n, func(i int) Value {
			first, isHigh := i/(2*run)*2*run+i%(2*run)/2, i%2
			return b.Shuffle(previous[first], previous[first+run], vf.Min, func(lane int) int {
				group, position := lane/n, lane%n
				return position/run%2*vf.Min + group*n + isHigh*n/2 + position/(2*run)*run + position%run
			})
		})
	}
	return vectors
}
