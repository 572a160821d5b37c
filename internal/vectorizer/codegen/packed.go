package codegen

import (
	"llopt/internal/irbuild"
	"llopt/internal/vectorizer/slp"
)

func (l *loopWriter) getProgram() *slp.Program {
	program, _ := l.Packing.GetProgram(l.VF.Min) // CheckVF has seen the error
	return program
}

// enterPacked moves the state of a serial plan into vectors, and returns what moves it back.
func (l *loopWriter) enterPacked() (leave func()) {
	if !l.IsSerial() {
		return func() {}
	}
	b, program := l.b, l.getProgram()
	l.channels = []irbuild.Variables{program.Enter(b, l.newIteration(b, l.start).Scalar)}
	for l.Packing.SplitsSums && len(l.channels) < l.VF.Min {
		l.channels = append(l.channels, program.Split(b))
	}
	return func() {
		for _, c := range l.Scalar.Carried {
			parts := irbuild.Generate(len(l.channels), func(i int) irbuild.Value { return program.GetFinalValue(b, l.channels[i], c.Phi) })
			b.Set(l.state[c.Phi], b.CombinePairwise(parts, b.Add))
		}
	}
}

// writePacked writes a vector iteration up to its last stores, and returns what writes those.
func (it *iteration) writePacked() (writeStores func()) {
	program := it.loop.getProgram()
	context := slp.Context{Builder: it.b, Setup: it.loop.setup, Evaluate: it.Scalar}
	if it.IsSerial() {
		context.Carried = it.loop.channels[0]
	}
	_, writeStores = program.Write(context)
	for first := program.GetSerialStep(); it.IsSerial() && first < it.vf.Min; first += program.GetSerialStep() {
		writeStores()
		context.Carried = it.loop.channels[first%len(it.loop.channels)]
		context.Evaluate = it.newIteration(it.b, it.b.Add(it.first, irbuild.Index(int64(first)))).Scalar
		_, writeStores = program.Write(context)
	}
	return writeStores
}
