package profile

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// This file tells vector code from scalar code by the instructions that ran. A remark cannot: a vectorized
// loop may spend its time in its scalar epilogue, and LLVM may vectorize what llopt has left alone.

// A codeClass says what kind of code surrounds an instruction.
type codeClass int

const (
	unclassifiedCode codeClass = iota // not disassembled
	scalarCode
	vectorCode
	codeClassCount
)

// An instruction is what the disassembly says about one address.
type instruction struct {
	class codeClass
	block uint64 // the address of its basic block
	latch uint64 // the address of the branch that closes its innermost loop; 0 outside loops
	// functionLacksVectors says that no instruction of its function names a vector register.
	functionLacksVectors bool
}

// An operation is one line of the disassembly.
type operation struct {
	address, target                uint64 // target is 0 unless this is a direct branch
	isBranch, fallsThrough         bool
	isVector, namesVectorRegisters bool
}

// findInstructions sets the instruction of each sample that it can. totalWeight is that of the recording.
func (t Tools) findInstructions(ctx context.Context, path string, machine elf.Machine, samples []*sample, totalWeight float64) error {
	const maxSymbolCount, minRangeShare, rangeMargin = 1000, 0.01, 256
	set := newInstructionSet(machine)
	if set == nil {
		return nil
	}
	weights, bySymbol := map[string]float64{}, map[string][]*sample{}
	for _, s := range samples {
		weights[s.symbol] += s.weight
		bySymbol[s.symbol] = append(bySymbol[s.symbol], s)
	}
	symbols := slices.SortedFunc(maps.Keys(weights), func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
	symbols = symbols[:min(len(symbols), maxSymbolCount)]
	var flags []string
	for _, symbol := range symbols {
		flags = append(flags, "--disassemble-symbols="+symbol)
	}
	command, parser := append(t.getObjdumpCommand(ctx), "--no-show-raw-insn", path), newDisassemblyParser(set)
	disassemble := func(flags ...string) error {
		defer parser.endFunction()
		return scanOutput(ctx, slices.Concat(command, flags), nil, parser.parseLine)
	}
	if err := disassemble(flags...); err != nil {
		return err
	}
	// A stripped file, such as the C library, lacks symbols that perf finds in its separate debug file.
	for _, symbol := range symbols {
		first, last := bySymbol[symbol][0], bySymbol[symbol][len(bySymbol[symbol])-1]
		if _, isFound := parser.instructions[first.address]; isFound || weights[symbol] < minRangeShare*totalWeight {
			continue
		}
		err := disassemble("--disassemble", fmt.Sprintf("--start-address=%#x", first.address-first.symbolOffset), fmt.Sprintf("--stop-address=%#x", last.address+rangeMargin))
		if err != nil {
			return err
		}
	}
	for _, s := range samples {
		s.instruction = parser.instructions[s.address]
	}
	return nil
}

// getObjdumpCommand returns an llvm-objdump that reads the file it is given. For a stripped file, a version
// that has --debug-file-directory would otherwise read the separate debug file, which holds no code.
func (t Tools) getObjdumpCommand(ctx context.Context) []string {
	command := []string{t.objdump, "--debug-file-directory=" + os.DevNull, "--no-debuginfod"}
	if scanOutput(ctx, append(command, "--version"), nil, func(string) {}) != nil {
		return []string{t.objdump}
	}
	return command
}

// A disassemblyParser reads the output of llvm-objdump.
type disassemblyParser struct {
	set           *instructionSet
	targetPattern *regexp.Regexp
	function      []operation
	instructions  map[uint64]instruction
}

func newDisassemblyParser(set *instructionSet) *disassemblyParser {
	return &disassemblyParser{set: set, targetPattern: regexp.MustCompile(` (0x[0-9a-f]+)$`), instructions: map[uint64]instruction{}}
}

// parseLine reads a line such as "1152: jle 0x1168 <f+0x18>" or "0000000000001150 <f>:".
func (p *disassemblyParser) parseLine(line string) {
	if !strings.Contains(line, "\t") && strings.HasSuffix(line, ">:") {
		p.endFunction()
		return
	}
	addressText, text, _ := strings.Cut(line, ":")
	address := parseHex(strings.TrimSpace(addressText))
	if address == 0 {
		return
	}
	for _, commentStart := range []string{" <", " # ", " // "} {
		text, _, _ = strings.Cut(text, commentStart)
	}
	text = strings.Join(strings.Fields(text), " ")
	op := operation{address: address, fallsThrough: true, isBranch: p.set.branch.MatchString(text)}
	if op.isBranch {
		op.fallsThrough = !p.set.noFallThrough.MatchString(text)
		if match := p.targetPattern.FindStringSubmatch(text); match != nil {
			op.target = parseHex(match[1])
		}
	} else if op.namesVectorRegisters = p.set.vectorRegister.MatchString(text); op.namesVectorRegisters {
		op.isVector = !p.set.scalarUse.MatchString(text)
	}
	p.function = append(p.function, op)
}

// endFunction classifies the operations since the last label.
func (p *disassemblyParser) endFunction() {
	operations := p.function
	p.function = nil
	indices, isTarget := map[uint64]int{}, map[uint64]bool{}
	for i, op := range operations {
		indices[op.address], isTarget[op.target] = i, true
	}
	result := make([]instruction, len(operations))
	lacksVectors := !slices.ContainsFunc(operations, func(op operation) bool { return op.namesVectorRegisters })
	for start, end := 0, 1; start < len(operations); end++ {
		if end == len(operations) || operations[end-1].isBranch || isTarget[operations[end].address] {
			block := instruction{class: classifyOperations(operations[start:end]), block: operations[start].address, functionLacksVectors: lacksVectors}
			for ; start < end; start++ {
				result[start] = block
			}
		}
	}
	for _, loop := range findLoops(operations, indices) {
		body := result[loop.first : loop.last+1]
		// The latch of a vector search is a basic block without a vector instruction.
		isInnermost := !slices.ContainsFunc(body, func(inst instruction) bool { return inst.latch != 0 })
		isVector := isInnermost && classifyOperations(operations[loop.first:loop.last+1]) == vectorCode
		for i := range body {
			if body[i].latch = cmp.Or(body[i].latch, operations[loop.last].address); isVector {
				body[i].class = vectorCode
			}
		}
	}
	for i, op := range operations {
		p.instructions[op.address] = result[i]
	}
}

// classifyOperations returns vectorCode if enough of the operations are vector operations. The rest of a
// vector loop counts, computes addresses or moves lanes; scalar code may have a vector copy of a struct.
func classifyOperations(operations []operation) codeClass {
	const maxOperationsPerVector = 5
	vectorCount := 0
	for _, op := range operations {
		if op.isVector {
			vectorCount++
		}
	}
	if vectorCount*maxOperationsPerVector >= len(operations) {
		return vectorCode
	}
	return scalarCode
}

// A machineLoop is the indices of a backward branch's target and of the branch.
type machineLoop struct{ first, last int }

// findLoops returns the loops of a function, the shortest first. indices maps an address to its operation.
func findLoops(operations []operation, indices map[uint64]int) (loops []machineLoop) {
	for last, op := range operations {
		first, ok := indices[op.target]
		if !ok || first > last {
			continue
		}
		// A cold block also branches backwards, to where it rejoins; but that code does not reach it again.
		isReached := make([]bool, last-first+2)
		isReached[0] = true
		for i, inner := range operations[first:last] {
			if target, ok := indices[inner.target]; ok && isReached[i] && first <= target && target <= last {
				isReached[target-first] = true
			}
			isReached[i+1] = isReached[i+1] || isReached[i] && inner.fallsThrough
		}
		if isReached[last-first] {
			loops = append(loops, machineLoop{first, last})
		}
	}
	slices.SortStableFunc(loops, func(a, b machineLoop) int { return cmp.Compare(a.last-a.first, b.last-b.first) })
	return loops
}
