package profile

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"llopt/internal/remark"
)

// A site is the loops and blocks of one source function that start on one line. It has several if LLVM has
// copied a loop, or if a macro holds them.
type site struct {
	siteKey
	lines   map[int]bool
	remarks []remark.Remark // at least one
	advice  string          // how to allow reassociation, if only that is missing
	file    *remarkFile
}

type siteKey struct {
	sourceLine
	inlinedName, inlinedSymbol string // see remark.Region
}

type sourceLine struct {
	path string
	line int
}

// A remarkFile holds the remarks of one object file or crate.
type remarkFile struct {
	path    string
	modTime time.Time
}

// A remarkIndex holds the remarks of a build by the symbol of their function, and then by their file.
type remarkIndex map[string]map[*remarkFile][]remark.Remark

// ListRemarkFiles returns path if it is a file, and otherwise the files of -remarks-output under it.
func ListRemarkFiles(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return []string{path}, nil
	}
	if err == nil {
		// The separator makes WalkDir follow a symbolic link at the root.
		err = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.HasSuffix(file, ".opt.yaml") {
				files = append(files, file)
			}
			return err
		})
	}
	if len(files) == 0 && (err == nil || os.IsNotExist(err)) {
		return nil, fmt.Errorf("there are no remarks in %s; %s", path, getRebuildAdvice(path))
	}
	return files, err
}

// getRebuildAdvice names an absolute directory, since make and cargo run compilers in several.
func getRebuildAdvice(remarksPath string) string {
	if absolute, err := filepath.Abs(remarksPath); err == nil {
		remarksPath = absolute
	}
	return "rebuild the program with llopt and LLOPT_FLAGS=-remarks-output=" + remarksPath
}

func readRemarks(path string) (remarkIndex, error) {
	index := remarkIndex{}
	if path == "" {
		return index, nil
	}
	files, err := ListRemarkFiles(path)
	for _, file := range files {
		if err := index.addFile(file); err != nil {
			return nil, fmt.Errorf("cannot read the remarks in %s: %w", file, err)
		}
	}
	return index, err
}

func (index remarkIndex) addFile(path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	remarks, err := remark.ReadYAML(in)
	file := &remarkFile{path, info.ModTime()}
	for _, r := range remarks {
		if _, err := r.Region.Lines.Parse(); err != nil {
			return err
		}
		if r.Symbol == "" || r.Pass == "expect" || r.Pass == "deadbb" { // Hints and dead code take no time.
			continue
		}
		if index[r.Symbol] == nil {
			index[r.Symbol] = map[*remarkFile][]remark.Remark{}
		}
		index[r.Symbol][file] = append(index[r.Symbol][file], r)
	}
	return err
}

// linkTimeTolerance is how much newer than a binary its remarks may be: llopt cargo writes them after it links.
const linkTimeTolerance = 5 * time.Second

// isNewerThan reports whether the file was written by a later compilation than that of a binary linked at linkTime.
func (f *remarkFile) isNewerThan(linkTime time.Time) bool {
	return !linkTime.IsZero() && f.modTime.After(linkTime.Add(linkTimeTolerance))
}

// functionRemarks is what the build has said about the functions with one symbol.
type functionRemarks struct {
	symbol  string  // without the suffix of a clone
	sites   []*site // those with the fewest lines first, so an inner loop precedes its outer loop
	general []remark.Remark
}

// findFunction returns the remarks on a symbol, or on the function that it is a clone of, in a binary that
// was linked at linkTime. It returns nil if there are none.
func (index remarkIndex) findFunction(symbol string, linkTime time.Time) *functionRemarks {
	var suffix string
	for index[symbol] == nil {
		var hasSuffix bool
		if symbol, suffix, hasSuffix = strings.CutLast(symbol, "."); !hasSuffix {
			return nil
		}
	}
	// Earlier builds leave files behind, and an inline function is in many. For each source file, the
	// last compilation before the link counts. Static functions of one name differ in their source files.
	files := slices.SortedFunc(maps.Keys(index[symbol]), func(a, b *remarkFile) int {
		return cmp.Or(compareBools(a.isNewerThan(linkTime), b.isNewerThan(linkTime)), b.modTime.Compare(a.modTime), cmp.Compare(a.path, b.path))
	})
	result, chosenFiles, sites := &functionRemarks{symbol: symbol}, map[string]*remarkFile{}, map[siteKey]*site{}
	for _, file := range files {
		for _, r := range selectVersion(index[symbol][file], suffix) {
			if getOrCreate(chosenFiles, r.Region.Path, func() *remarkFile { return file }) != file {
				continue
			}
			lines, _ := r.Region.Lines.Parse() // addFile has checked them.
			if len(lines) == 0 {
				result.general = append(result.general, r)
				continue
			}
			start := siteKey{sourceLine{r.Region.Path, lines[0]}, r.Region.InlinedName, r.Region.InlinedSymbol}
			if filepath.Base(r.File) == filepath.Base(start.path) && slices.Contains(lines, r.Line) {
				start.line = r.Line // Otherwise the remark is at a function that is inlined into the region.
			}
			if r.Name == "KeepsOrder" { // It follows the loop's own remark.
				if s := sites[start]; s != nil {
					s.advice = r.Message
				}
				continue
			}
			s := getOrCreate(sites, start, func() *site {
				result.sites = append(result.sites, &site{siteKey: start, lines: map[int]bool{}, file: file})
				return result.sites[len(result.sites)-1]
			})
			for _, line := range lines {
				s.lines[line] = true
			}
			s.remarks = append(s.remarks, r)
		}
	}
	slices.SortStableFunc(result.sites, func(a, b *site) int {
		return cmp.Or(cmp.Compare(len(a.lines), len(b.lines)), compareBools(b.isInlined(), a.isInlined()))
	})
	return result
}

// selectVersion returns the remarks on a function that hold for its version with this suffix. If that has none
// of its own, they are those of the best version, which come first.
func selectVersion(remarks []remark.Remark, suffix string) []remark.Remark {
	first := slices.IndexFunc(remarks, func(r remark.Remark) bool { return r.Version != "" })
	if first < 0 {
		return remarks
	}
	if suffix == "" || !slices.ContainsFunc(remarks, func(r remark.Remark) bool { return r.Version == suffix }) {
		suffix = remarks[first].Version
	}
	return slices.DeleteFunc(slices.Clone(remarks), func(r remark.Remark) bool { return r.Version != "" && r.Version != suffix })
}

func (f *functionRemarks) hasVersions() bool {
	return slices.ContainsFunc(f.general, func(r remark.Remark) bool { return r.Name == "Multiversioned" })
}

// compareBools orders false before true.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (s *site) isInlined() bool { return s.inlinedName != "" || s.inlinedSymbol != "" }

func (s *site) containsLine(at sourceLine) bool { return s.lines[at.line] && s.path == at.path }

// containsFrame compares no name for the function's own lines: its frame may have that of a version or an alias.
func (s *site) containsFrame(f frame) bool {
	return s.containsLine(sourceLine{f.Path, f.Line}) && (!s.isInlined() || f.Symbol == s.inlinedName || f.Symbol == s.inlinedSymbol)
}

func (s *site) hasLoop() bool {
	return slices.ContainsFunc(s.remarks, func(r remark.Remark) bool { return r.Loop })
}

func (s *site) isTransformed() bool {
	return slices.ContainsFunc(s.remarks, func(r remark.Remark) bool { return r.Kind == remark.Passed })
}

// findSite returns the innermost site that contains one of frames and that accept accepts, or nil.
// A block that llopt has left alone counts as part of the loop around it.
func (f *functionRemarks) findSite(frames []frame, accept func(*site) bool) (block *site) {
	if f == nil {
		return nil
	}
	for _, at := range frames {
		for _, s := range f.sites {
			switch {
			case !s.containsFrame(at) || !accept(s):
			case s.hasLoop() || s.isTransformed():
				return s
			case block == nil:
				block = s
			}
		}
	}
	return block
}
