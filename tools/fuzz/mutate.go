package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"llopt/test/fuzz"
)

// maxLoopCount is how many loops a mutant may survive, unless --count says otherwise.
const maxLoopCount = 5000

// runMutations fuzzes each mutant until it fails on a loop that the real llopt gets right.
// Most fail in their first batch, so the jobs take a mutation each.
func runMutations(ctx context.Context, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(fuzz.Mutations, func(m fuzz.Mutation) bool { return m.Name == name }) {
			return fmt.Errorf("test/fuzz/mutations.go has no mutation %q", name)
		}
	}
	mutant, err := fuzz.BuildMutant(ctx)
	if err != nil {
		return err
	}
	fmt.Println("seed", *seed)
	var survivors []string
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(*jobs, 1))
	for _, m := range fuzz.Mutations {
		if len(names) > 0 && !slices.Contains(names, m.Name) {
			continue
		}
		group.Go(func() error {
			statistics, err := fuzzMutant(ctx, m, mutant)
			if err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			for _, f := range statistics.Foreign {
				fmt.Printf("%-22s %s fails without the mutation too: %v\n", m.Name, f.Dir, f)
			}
			if len(statistics.Failures) == 0 {
				survivors = append(survivors, m.Name)
				fmt.Printf("%-22s SURVIVED %d loops, %d transformed\n", m.Name, statistics.Programs, statistics.Transformed)
			} else {
				fmt.Printf("%-22s caught within %d loops: %s\n", m.Name, statistics.Programs, statistics.Failures[0].What)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil || survivors == nil {
		return err
	}
	return fmt.Errorf("not caught: %v", survivors)
}

func fuzzMutant(ctx context.Context, m fuzz.Mutation, mutant string) (*fuzz.Statistics, error) {
	// Another version could run in place of the one that the mutation breaks.
	oneVersion := fuzz.Space{Multiversion: []string{"off"}}
	fuzzer := &fuzz.Fuzzer{
		Llopt: mutant, Control: mutant, Mutation: m.Name, StopsAtFailure: true,
		Space: space.Narrow(oneVersion).Narrow(m.Space), Kinds: m.Kinds, Dir: filepath.Join(*dir, "mutants", m.Name),
	}
	return fuzzer.Loops(ctx, *seed, cmp.Or(*count, maxLoopCount))
}
