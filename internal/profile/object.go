package profile

import (
	"cmp"
	"context"
	"debug/elf"
	"encoding/hex"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A frame is a position in a function that may be inlined.
type frame struct {
	Symbol string `json:"FunctionName"`
	Path   string `json:"FileName"`
	Line   int    `json:"Line"` // 0 for an instruction that LLVM has merged from several lines
}

// listSamples returns the samples in the order of their addresses.
func (o *object) listSamples() []*sample {
	return slices.SortedFunc(maps.Values(o.samples), func(a, b *sample) int {
		return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.symbol, b.symbol))
	})
}

// hasFile reports whether the object is no pseudo-file, such as [kernel.kallsyms], //anon or the symbol map of a JIT compiler.
func (o *object) hasFile() bool {
	return filepath.IsAbs(o.path) && !strings.HasPrefix(o.path, "//") && !strings.HasPrefix(o.path, "/tmp/perf-") &&
		!strings.HasPrefix(o.path, "/memfd:") && !strings.Contains(o.path, "/lib/modules/")
}

// isSystemLibrary reports whether the object is one that the user does not build.
func (o *object) isSystemLibrary() bool {
	return slices.ContainsFunc([]string{"/lib", "/usr/lib", "/usr/bin/", "/bin/"}, func(prefix string) bool { return strings.HasPrefix(o.path, prefix) })
}

// readObject gives the samples of o, which is part of r, their instructions and source positions.
func (t Tools) readObject(ctx context.Context, r *recording, o *object) error {
	info, err := os.Stat(o.path)
	if errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s no longer exists; record again, with a program that stays after the run", shortenPath(o.path))
	} else if err != nil {
		return err
	}
	file, err := elf.Open(o.path)
	if err != nil {
		return fmt.Errorf("%s: %w", o.path, err)
	}
	defer file.Close()
	// perf pads a short build ID with zeros.
	recordedID, id := r.buildIDs[o.path], readBuildID(file)
	if recordedID != "" && strings.TrimRight(recordedID, "0") != strings.TrimRight(id, "0") || recordedID == "" && info.ModTime().After(r.modTime) {
		return fmt.Errorf("%s has been rebuilt since the recording; record again", shortenPath(o.path))
	}
	samples := o.listSamples()
	for _, s := range samples {
		for _, segment := range file.Progs {
			if segment.Type == elf.PT_LOAD && s.offset-segment.Off < segment.Filesz {
				s.address = s.offset - segment.Off + segment.Vaddr
			}
		}
	}
	if err := t.findInstructions(ctx, o.path, file.Machine, samples, r.weight); err != nil {
		return err
	}
	if err := t.findFrames(ctx, o.path, samples); err != nil {
		return err
	}
	o.modTime = info.ModTime()
	return nil
}

// readBuildID returns the GNU build ID in hexadecimal, or "".
func readBuildID(file *elf.File) string {
	const noteHeaderSize = 16 // two sizes, the type and "GNU\x00"
	if section := file.Section(".note.gnu.build-id"); section != nil {
		if note, err := section.Data(); err == nil && len(note) > noteHeaderSize {
			const maxRecordedSize = 20
			return hex.EncodeToString(note[noteHeaderSize:min(len(note), noteHeaderSize+maxRecordedSize)])
		}
	}
	return ""
}

// findFrames sets the frames of samples, which are in the order of their addresses.
func (t Tools) findFrames(ctx context.Context, path string, samples []*sample) error {
	var addresses []uint64
	for _, s := range samples {
		addresses = append(addresses, s.address, cmp.Or(s.instruction.latch, s.address))
	}
	slices.Sort(addresses)
	frames, err := t.symbolize(ctx, path, slices.Compact(addresses))
	if err != nil {
		return err
	}
	hasLine := func(stack []frame) bool { return len(stack) > 0 && stack[0].Line > 0 }
	byBlock := map[uint64][]frame{}
	for _, s := range slices.Backward(samples) {
		if s.instruction.block != 0 && hasLine(frames[s.address]) {
			byBlock[s.instruction.block] = frames[s.address]
		}
	}
	// An instruction without a line takes that of an earlier one in its basic block, of a later one, or of its loop.
	for _, s := range samples {
		s.frames = frames[s.address]
		if s.instruction.latch != 0 {
			s.latchFrames = frames[s.instruction.latch]
		}
		switch {
		case hasLine(s.frames) && s.instruction.block != 0:
			byBlock[s.instruction.block] = s.frames
		case byBlock[s.instruction.block] != nil:
			s.frames = byBlock[s.instruction.block]
		case hasLine(s.latchFrames):
			s.frames = s.latchFrames
		}
	}
	return nil
}

// symbolize returns the frames of each address that has debug information.
func (t Tools) symbolize(ctx context.Context, path string, addresses []uint64) (map[uint64][]frame, error) {
	var input strings.Builder
	for _, address := range addresses {
		fmt.Fprintf(&input, "%#x\n", address)
	}
	frames := map[uint64][]frame{}
	var replyErr error
	err := scanOutput(ctx, []string{t.symbolizer, "--obj=" + path, "--output-style=JSON", "--inlines", "--no-demangle"}, strings.NewReader(input.String()), func(line string) {
		var reply struct {
			Address string
			Symbol  []frame
			Error   struct{ Message string }
		}
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			replyErr = fmt.Errorf("%s: %w", t.symbolizer, err)
		} else if reply.Error.Message != "" {
			replyErr = fmt.Errorf("%s cannot read %s: %s", t.symbolizer, path, reply.Error.Message)
		}
		// Without debug information, the symbol table may still give a file, but no line.
		if slices.ContainsFunc(reply.Symbol, func(f frame) bool { return f.Line > 0 }) {
			for i := range reply.Symbol {
				reply.Symbol[i].Path = filepath.Clean(reply.Symbol[i].Path)
			}
			frames[parseHex(reply.Address)] = reply.Symbol
		}
	})
	return frames, cmp.Or(err, replyErr)
}
