package profile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A recording is the samples of one event in a file of perf record.
type recording struct {
	event       string
	sampleCount int
	weight      float64 // the sum of the samples' periods, which perf report ranks by too
	objects     map[string]*object

	modTime  time.Time
	buildIDs map[string]string // by the object's path
}

// An object is an executable, a shared library, or something that has no file, such as [vdso].
type object struct {
	path    string
	weight  float64
	samples map[sampleKey]*sample
	modTime time.Time // zero unless the file has been read
	readErr error
}

type sampleKey struct {
	offset uint64 // in the object's file
	symbol string
}

// A sample is all the samples at one instruction.
type sample struct {
	sampleKey
	symbolOffset uint64 // of the instruction in its function
	weight       float64

	// The rest is zero unless the object's file has been read.
	address     uint64 // as the ELF file has it
	instruction instruction
	frames      []frame // the innermost first; none without debug information
	latchFrames []frame // those of the branch that closes the innermost loop around the instruction
}

// A mapping is a part of an object's file in a process's memory.
type mapping struct {
	pid                 string
	start, size, offset uint64
}

// A scriptParser reads the output of perf script.
type scriptParser struct {
	samplePattern, mappingPattern *regexp.Regexp
	mappings                      map[string][]mapping // by path, the oldest first
	byEvent                       map[string]*recording
}

func newScriptParser() *scriptParser {
	return &scriptParser{
		//  1975     250000 cpu-clock:u:      559c6153823c main+0x1c (/tmp/app)
		samplePattern: regexp.MustCompile(`^ *(-?\d+) +(\d+) +(\S+): +([0-9a-f]+) (.*?)(?:\+0x([0-9a-f]+))? \(([/\[].*|[^ ]*)\)$`),
		//  1975 PERF_RECORD_MMAP2 1975/1975: [0x559c61538000(0x1000) @ 0x1000 fe:00 9988115 0]: r-xp /tmp/app
		mappingPattern: regexp.MustCompile(`PERF_RECORD_MMAP2? (-?\d+)/-?\d+: \[(\w+)\((\w+)\) @ (\w+).*?\]: \S+ (.*)$`),
		mappings:       map[string][]mapping{}, byEvent: map[string]*recording{},
	}
}

func (p *scriptParser) parseLine(line string) {
	if strings.Contains(line, " PERF_RECORD_") {
		if fields := p.mappingPattern.FindStringSubmatch(line); fields != nil {
			p.mappings[fields[5]] = append(p.mappings[fields[5]], mapping{fields[1], parseHex(fields[2]), parseHex(fields[3]), parseHex(fields[4])})
		}
		return
	}
	fields := p.samplePattern.FindStringSubmatch(line)
	if fields == nil {
		return
	}
	pid, event, symbol, path := fields[1], fields[3], fields[5], fields[7]
	period, _ := strconv.ParseFloat(fields[2], 64)
	r := getOrCreate(p.byEvent, event, func() *recording { return &recording{event: event, objects: map[string]*object{}} })
	o := getOrCreate(r.objects, path, func() *object { return &object{path: path, samples: map[sampleKey]*sample{}} })
	key := sampleKey{p.findFileOffset(pid, path, parseHex(fields[4])), symbol}
	s := getOrCreate(o.samples, key, func() *sample { return &sample{sampleKey: key, symbolOffset: parseHex(fields[6])} })
	r.sampleCount++
	r.weight, o.weight, s.weight = r.weight+period, o.weight+period, s.weight+period
}

// findFileOffset translates an address in the process pid. A forked process has no mappings of its own.
func (p *scriptParser) findFileOffset(pid, path string, address uint64) uint64 {
	offset, isFound := address, false
	for _, m := range slices.Backward(p.mappings[path]) {
		if address-m.start >= m.size {
			continue
		}
		if m.pid == pid {
			return address - m.start + m.offset
		}
		if !isFound {
			offset, isFound = address-m.start+m.offset, true
		}
	}
	return offset
}

// getMainRecording returns the event with the most samples, since the periods of two events do not add up. It is nil if there are no samples.
func (p *scriptParser) getMainRecording() *recording {
	if len(p.byEvent) == 0 {
		return nil
	}
	return slices.MaxFunc(slices.Collect(maps.Values(p.byEvent)), func(a, b *recording) int {
		return cmp.Or(cmp.Compare(a.sampleCount, b.sampleCount), cmp.Compare(b.event, a.event))
	})
}

// readRecording returns the samples in the file at path.
func (t Tools) readRecording(ctx context.Context, path string) (*recording, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	parser := newScriptParser()
	err = scanOutput(ctx, []string{t.perf, "script", "--input=" + path, "--hide-call-graph", "--no-demangle", "--show-mmap-events",
		"--fields=pid,period,event,ip,sym,symoff,dso"}, nil, parser.parseLine)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as a file of perf record: %w", path, err)
	}
	r := parser.getMainRecording()
	if r == nil {
		return nil, ErrNoSamples
	}
	r.modTime, r.buildIDs = info.ModTime(), map[string]string{}
	// An object without a build ID is checked by its time, so an error here loses nothing.
	_ = scanOutput(ctx, []string{t.perf, "buildid-list", "--input=" + path}, nil, func(line string) {
		id, objectPath, _ := strings.Cut(line, " ")
		r.buildIDs[strings.TrimLeft(objectPath, " ")] = id
	})
	return r, nil
}

// parseHex returns 0 for an empty text.
func parseHex(text string) uint64 {
	number, _ := strconv.ParseUint(strings.TrimPrefix(text, "0x"), 16, 64)
	return number
}

func getOrCreate[K comparable, V any](values map[K]*V, key K, create func() *V) *V {
	if values[key] == nil {
		values[key] = create()
	}
	return values[key]
}
