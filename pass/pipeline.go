package pass

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/target"
)

// Step is a pass under the name by which users know it.
type Step struct {
	Name string
	Pass Pass
}

// Pipeline is a list of passes, and how to run them.
type Pipeline struct {
	Steps    []Step
	Override target.Override
	// HonorOptnone leaves functions with optnone alone even if all have it, as they do at -O0.
	HonorOptnone bool

	Remarks    bool      // collect all remarks, and not only warnings and advice
	VerifyAll  bool      // check every function of the input, and not only those that are a pass's candidates
	VerifyEach bool      // check a changed function after each pass, and not only after the last
	KnownWords bool      // an instruction that the module's version lacks is an error, and not a warning
	PrintAfter []string  // the steps after which changed functions are added to Result.Dump
	Bisector   *Bisector // nil applies every transformation
	Strict     bool      // a pass's internal failure is an error, and not a warning
}

// Result is what a run has to tell.
type Result struct {
	Remarks []remark.Remark
	Dump    string
	Times   []Timing // of parsing, each step, verifying and printing
}

// Timing is the time spent on a phase, summed over all cores.
type Timing struct {
	Phase string
	Time  time.Duration
}

// run is one run of a pipeline over a module.
type run struct {
	*Pipeline
	skipOptnone bool
	spent       []atomic.Int64 // by phase
}

// The phases other than the steps, which follow them in run.spent.
const (
	parsing = iota
	verifying
	printing
	firstStep
)

// Run transforms m. An error means that the input is invalid or, if Strict is set, that a pass failed.
func (p *Pipeline) Run(m *llfile.Module) (*Result, error) {
	if p.VerifyAll {
		if err := m.Check(); err != nil && !errors.Is(err, llfile.ErrUnsupported) {
			return nil, err
		}
	}
	r := &run{Pipeline: p, skipOptnone: p.HonorOptnone || !isOptnoneDefault(m), spent: make([]atomic.Int64, firstStep+len(p.Steps))}
	jobs := make([]*job, len(m.Funcs()))
	for i, f := range m.Funcs() {
		jobs[i] = &job{run: r, f: Func{Func: f, pipeline: p}}
		jobs[i].f.job = jobs[i]
	}
	if p.Bisector == nil {
		runAll(jobs)
	} else {
		for _, j := range jobs { // transformations are numbered in input order
			j.process()
		}
	}

	result := &Result{}
	var dump []byte
	for _, j := range jobs {
		if j.err != nil {
			return nil, j.err
		}
		result.Remarks, dump = append(result.Remarks, j.f.remarks...), append(dump, j.f.dump...)
	}
	for i := range p.Steps {
		if failure := r.finish(i, m); failure != nil && p.Strict {
			return nil, failure
		} else if failure != nil {
			result.Remarks = append(result.Remarks, remark.Remark{Kind: remark.Warning, Pass: ownName, Name: "InternalFailure", Message: failure.Error()})
		}
	}
	result.Dump, result.Times = string(dump), r.times()
	return result, nil
}

// finish runs a step if it is a module pass, and returns its internal failure.
func (r *run) finish(step int, m *llfile.Module) (failure error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Errorf("internal failure at the end of %s: %v", r.Steps[step].Name, cause)
		}
	}()
	if modulePass, ok := r.Steps[step].Pass.(ModulePass); ok {
		r.runTimed(firstStep+step, func() { modulePass.RunOnModule(m) })
	}
	return nil
}

// runAll starts the largest functions first, so that the cores finish together.
func runAll(jobs []*job) {
	queue := slices.SortedStableFunc(slices.Values(jobs), func(a, b *job) int {
		return cmp.Compare(len(b.f.InputBody()), len(a.f.InputBody()))
	})
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(queue)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(queue)); i = next.Add(1) - 1 {
				queue[i].process()
			}
		})
	}
	workers.Wait()
}

func (r *run) runTimed(phase int, work func()) {
	start := time.Now()
	work()
	r.spent[phase].Add(int64(time.Since(start)))
}

func (r *run) times() []Timing {
	timing := func(name string, phase int) Timing { return Timing{name, time.Duration(r.spent[phase].Load())} }
	times := []Timing{timing("parse", parsing)}
	for i, step := range r.Steps {
		times = append(times, timing(step.Name, firstStep+i))
	}
	return append(times, timing("verify", verifying), timing("print", printing))
}
