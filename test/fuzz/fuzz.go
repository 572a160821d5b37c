// Package fuzz searches for miscompiles: it runs generated loops and Csmith programs with and
// without llopt, across targets, LLVM versions and flags, and saves a reproducer of each difference.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Fuzzer holds the options of a run, and its statistics.
type Fuzzer struct {
	Llopt string
	// Control is run in llopt's place on each failure, which is foreign if it happens then too.
	// If it is empty, the IR goes through unchanged.
	Control string
	// Mutation names the row of Mutations that is active in Llopt, a binary from BuildMutant, and not in Control.
	Mutation string
	// StopsAtFailure ends the run at the first failure that is not foreign.
	StopsAtFailure bool

	Space Space
	Kinds []string // if set, each loop has a part of one of these kinds
	Jobs  int
	Dir   string // for reproducers

	// These are called one at a time, and may be nil.
	OnProgress func(*Statistics)
	OnFailure  func(Failure)

	mutex      sync.Mutex
	statistics Statistics
}

// A Failure is a program that went wrong.
type Failure struct {
	Name        string
	Setting     Setting
	Stage, What string
	Kinds       []string // the parts of the loop, after shrinking
	Remark      string   // the remark on what llopt did
	Dir         string   // the reproducer
	Foreign     bool     // it also fails without llopt, so the fault is LLVM's or the generator's
}

func (f Failure) String() string {
	words := []string{f.Stage, f.What, f.Setting.String()}
	if f.Kinds != nil {
		words = append(words, strings.Join(f.Kinds, ", "))
	}
	if f.Remark != "" {
		words = append(words, f.Remark)
	}
	return strings.Join(words, " | ")
}

// Loops tests count generated loops, whose seeds begin at first.
// If ctx ends sooner, it returns the statistics so far with ctx's error.
func (f *Fuzzer) Loops(ctx context.Context, first uint64, count int) (*Statistics, error) {
	size := batchSize
	if f.Mutation != "" {
		size = mutantBatchSize
	}
	return f.runWorkers(ctx, count, size, func(ctx context.Context, done int) error {
		return f.testBatch(ctx, first+uint64(done), min(size, count-done))
	})
}

// Csmith tests Csmith's programs in the same way.
func (f *Fuzzer) Csmith(ctx context.Context, first uint64, count int) (*Statistics, error) {
	return f.runWorkers(ctx, count, 1, func(ctx context.Context, done int) error {
		return f.testCsmith(ctx, first+uint64(done))
	})
}

// errStopped cancels the other jobs for StopsAtFailure.
var errStopped = errors.New("stopped at the first failure")

func (f *Fuzzer) runWorkers(ctx context.Context, count, size int, job func(ctx context.Context, done int) error) (*Statistics, error) {
	group, jobs := errgroup.WithContext(ctx)
	group.SetLimit(max(f.Jobs, 1))
	for done := 0; done < count && jobs.Err() == nil; done += size {
		group.Go(func() error { return job(jobs, done) })
	}
	err := group.Wait()
	if errors.Is(err, errStopped) {
		err = nil
	}
	return &f.statistics, cmp.Or(ctx.Err(), err)
}

func (f *Fuzzer) count(update func(*Statistics)) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	update(&f.statistics)
	if f.OnProgress != nil {
		f.OnProgress(&f.statistics)
	}
}

func (f *Fuzzer) fail(a *attempt, failure Failure, found defect) error {
	failure.Stage, failure.What, failure.Dir = found.stage, found.what, filepath.Join(f.Dir, failure.Name)
	if err := a.save(failure.Dir, f.Llopt, failure.String()); err != nil {
		return fmt.Errorf("saving a reproducer: %w", err)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if failure.Foreign {
		f.statistics.Foreign = append(f.statistics.Foreign, failure)
	} else {
		f.statistics.Failures = append(f.statistics.Failures, failure)
	}
	if f.OnFailure != nil {
		f.OnFailure(failure)
	}
	if f.StopsAtFailure && !failure.Foreign {
		return errStopped
	}
	return nil
}
