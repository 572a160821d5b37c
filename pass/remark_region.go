package pass

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"

	"llopt/internal/analysis/cfg"
	"llopt/internal/llfile"
	"llopt/internal/remark"
)

// findRegion returns the source that a remark at where is about, and the source function that contains where.
// The subject is the function if at is nil, and otherwise a loop or straight-line code in at.
// isVerdict is the remark's Loop.
func (f *Func) findRegion(isVerdict bool, at *ir.Block, where llfile.Location) (remark.Region, string) {
	region, origin := f.DefinitionRegion(), ""
	if at != nil {
		var code []value.User
		var latch ir.Terminator
		if loop := f.findLoop(isVerdict, at, where); loop != nil {
			latch = loop.Latches[0].Term
			for _, b := range loop.Blocks {
				code = append(appendUsers(code, b.Insts), b.Term)
			}
		} else {
			code = f.listStraightLineCode(at, where)
		}
		region, origin = f.FindSourceRegion(where, code, latch)
	}
	return remark.Region{
		Path: region.Path, Checksum: region.Checksum, Lines: remark.NewLineSet(region.Lines),
		InlinedName: region.InlinedName, InlinedSymbol: region.InlinedSymbol,
	}, origin
}

// findLoop returns the loop that a remark is about; nil if it is about other code, or if a pass has removed the loop.
// A remark that gives no verdict on a loop, such as advice, is about one only if both at and where are the loop's.
func (f *Func) findLoop(isVerdict bool, at *ir.Block, where llfile.Location) *cfg.Loop {
	// A graph of its own, so that asking for remarks leaves the pass's cached analyses as they are.
	graph := cfg.New(f.Func, f.IR)
	isAtLocation := func(loop *cfg.Loop) bool { return loop != nil && f.LoopLocation(loop.Latches[0].Term) == where }
	if loop := graph.LoopOf(at); loop != nil && loop.Header == at && (isVerdict || isAtLocation(loop)) {
		return loop
	}
	if !isVerdict {
		return nil
	}
	for _, loop := range append([]*cfg.Loop{graph.LoopOf(at)}, graph.Loops()...) {
		if isAtLocation(loop) {
			return loop
		}
	}
	return nil
}

// listStraightLineCode returns the instructions of b from the first at where to the next call of a function.
func (f *Func) listStraightLineCode(b *ir.Block, where llfile.Location) []value.User {
	code := append(appendUsers(nil, b.Insts), b.Term)
	start := slices.IndexFunc(code, func(inst value.User) bool { return f.Location(inst) == where })
	if start < 0 {
		return nil
	}
	for end := start + 1; end < len(code); end++ {
		if call, ok := code[end].(*ir.InstCall); ok && llfile.IntrinsicName(call) == "" {
			return code[start:end]
		}
	}
	return code[start:]
}

func appendUsers(users []value.User, instructions []ir.Instruction) []value.User {
	for _, inst := range instructions {
		users = append(users, inst)
	}
	return users
}
