package llfile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"
	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/value"
)

// A SourceRegion is the lines of one source function that some code comes from. Code that was inlined
// into the region counts at the line of its call.
type SourceRegion struct {
	Path     string // the file's name, joined to the directory of its compilation
	Checksum string // of the file, in hexadecimal; "" before DWARF 5
	Lines    []int  // ascending
	// InlinedName and InlinedSymbol are the name and the linkage name of the source function, if it is inlined.
	InlinedName, InlinedSymbol string
}

// IsLibraryPath reports whether a source path is that of a system header or of Rust's standard library.
func IsLibraryPath(sourcePath string) bool {
	return slices.ContainsFunc(libraryPaths, func(part string) bool { return strings.Contains(sourcePath, part) })
}

// A frame is a DILocation, without those that it is inlined at.
type frame struct {
	Location
	scope, file string
	inlinedAt   string // a distinct node for each inlined call, so it identifies the copy of the function
}

// listFrames returns the inlined frames of the DILocation at ref, the innermost first.
func (m *Module) listFrames(ref string) (frames []frame) {
	for ref != "" && len(frames) < MaxNesting {
		next := frame{Location: m.readLocation(ref), scope: m.getKeyedField(ref, "scope:"), inlinedAt: m.getKeyedField(ref, "inlinedAt:")}
		next.file = m.findScopeFile(next.scope)
		frames, ref = append(frames, next), next.inlinedAt
	}
	return frames
}

// getFilePath returns the name of a DIFile, joined to the directory of its compilation.
func (m *Module) getFilePath(file string) string {
	name := unquote(m.getKeyedField(file, "filename:"))
	if !path.IsAbs(name) {
		name = path.Join(unquote(m.getKeyedField(file, "directory:")), name)
	}
	return path.Clean(name)
}

func (m *Module) newSourceRegion(at frame, lines []int) SourceRegion {
	region := SourceRegion{Path: m.getFilePath(at.file), Checksum: unquote(m.getKeyedField(at.file, "checksum:")), Lines: lines}
	if at.inlinedAt != "" {
		region.InlinedName, region.InlinedSymbol = m.getScopeNames(at.scope)
	}
	return region
}

// DefinitionRegion returns the file that defines the function, with no lines.
func (f *Func) DefinitionRegion() SourceRegion {
	return f.Module.newSourceRegion(frame{file: f.Module.getKeyedField(f.header().subprogram, "file:")}, nil)
}

// listLoopBounds returns the DILocations of a loop's metadata: from clang, those of the loop's start and end.
func (f *Func) listLoopBounds(latch ir.Terminator) []string {
	return slices.DeleteFunc(slices.Clone(f.listLoopEntries(latch)), func(ref string) bool {
		return !strings.Contains(f.Module.getNodeText(ref), "!DILocation(")
	})
}

// FindSourceRegion returns the region of code, which has a remark at where, and the name of the source function
// that contains where. If code is a loop, latch closes it; otherwise latch is nil.
// Both results are zero if no frame of code is at where.
func (f *Func) FindSourceRegion(where Location, code []value.User, latch ir.Terminator) (region SourceRegion, function string) {
	m := f.Module
	var stacks [][]frame
	for _, inst := range code {
		if frames := m.listFrames(f.getAttachment(inst, "!dbg")); frames != nil {
			stacks = append(stacks, frames)
		}
	}
	var bounds [][]frame
	for _, ref := range f.listLoopBounds(latch) {
		bounds = append(bounds, m.listFrames(ref))
	}
	if len(bounds) == 2 {
		const maxLineCount = 1 << 16 // #line directives can put the end anywhere
		start, end := bounds[0][0], bounds[1][0]
		if start.Location == where && end.File == start.File && end.Line >= start.Line && end.Line-start.Line < maxLineCount {
			region = m.newSourceRegion(start, nil)
			for line := start.Line; line <= end.Line; line++ {
				region.Lines = append(region.Lines, line)
			}
			return region, m.getScopeFunction(start.scope)
		}
	}
	for _, frames := range slices.Concat(bounds, [][]frame{m.listFrames(f.getAttachment(latch, "!dbg"))}, stacks) {
		if i := slices.IndexFunc(frames, func(at frame) bool { return at.Location == where }); i >= 0 {
			return m.findCommonRegion(frames[i:], stacks), m.getScopeFunction(frames[i].scope)
		}
	}
	return SourceRegion{}, ""
}

// findCommonRegion returns the lines of stacks in the first of candidates that is the user's code and is
// part of nearly all of them. The exceptions are instructions that LLVM has moved in from a caller.
func (m *Module) findCommonRegion(candidates []frame, stacks [][]frame) SourceRegion {
	const minCoverage = 0.9
	var best SourceRegion
	for i, candidate := range candidates {
		lines, count := map[int]bool{candidate.Line: true}, 0
		for _, frames := range stacks {
			if j := slices.IndexFunc(frames, func(at frame) bool { return at.inlinedAt == candidate.inlinedAt }); j >= 0 {
				if count++; frames[j].File == candidate.File {
					lines[frames[j].Line] = true
				}
			}
		}
		delete(lines, 0)
		region := m.newSourceRegion(candidate, slices.Sorted(maps.Keys(lines)))
		if i == 0 || !IsLibraryPath(region.Path) {
			if best = region; float64(count) >= minCoverage*float64(len(stacks)) {
				break
			}
		}
	}
	return best
}

// getScopeFunction returns the name of the function that contains scope. The instances of a template share it.
func (m *Module) getScopeFunction(scope string) string {
	name, linkageName := m.getScopeNames(scope)
	if linkageName != "" {
		return demangle.Filter(linkageName, demangle.NoParams, demangle.NoTemplateParams)
	}
	withoutArguments, _, _ := strings.Cut(name, "<")
	return withoutArguments
}

// getScopeNames returns the names that debug information gives the function that contains scope. Either may be "".
func (m *Module) getScopeNames(scope string) (name, linkageName string) {
	for depth := 0; scope != "" && depth < MaxNesting && name+linkageName == ""; depth++ {
		name, linkageName, scope = unquote(m.getKeyedField(scope, "name:")), unquote(m.getKeyedField(scope, "linkageName:")), m.getKeyedField(scope, "scope:")
	}
	return name, linkageName
}
