package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"llopt/internal/driver"
	"llopt/pass"
	"llopt/pass/deadbb"
)

// passRow is all that the command knows of a pass.
type passRow struct {
	name, summary string
	point         driver.ExtensionPoint // where it runs in a build
	flags         func() []cli.Flag     // its own, if it has any
	// build makes the pass for one module. Its error is a mistake in the flags.
	build func(s setup) (pass.Pass, error)
}

// setup is what a pass is built from.
type setup struct {
	*cli.Context
	named   bool // the user listed it in -passes
	request driver.Request
	rows    []passRow // the whole pipeline
}

func (s setup) runs(name string) bool {
	return slices.ContainsFunc(s.rows, func(row passRow) bool { return row.name == name })
}

// passTable is the default pipeline. -passes, -list-passes and -help all come from it.
var passTable = []passRow{
	{name: "expect", summary: "turn __builtin_expect_ hints into branch weights", point: driver.BeforeInlining, flags: expectFlags, build: buildExpect},

	// deadbb follows expect, because folding a hint can uncover a constant condition.
	{name: "deadbb", summary: "remove the code behind constant conditions", point: driver.BeforeInlining, build: buildDeadbb},

	// multiversion runs the passes after it on each copy.
	{name: "multiversion", summary: "copy functions for newer processors, and choose at run time", point: driver.BeforeVectorizer, flags: listMultiversionFlags, build: buildMultiversion},
	{name: "vectorize", summary: "turn loops into vector loops", point: driver.BeforeVectorizer, flags: vectorizeFlags, build: buildVectorize},
	{name: "predicate", summary: "turn predicates and scalar epilogues into masked accesses", point: driver.BeforeVectorizer, flags: listPredicateFlags, build: buildPredicate},
}

func formatPassNames() string {
	var names []string
	for _, row := range passTable {
		names = append(names, row.name)
	}
	return strings.Join(names, ",")
}

func findPasses(names []string) (rows []passRow, err error) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		i := slices.IndexFunc(passTable, func(row passRow) bool { return row.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown pass %q; the passes are %s", name, strings.ReplaceAll(formatPassNames(), ",", ", "))
		}
		rows = append(rows, passTable[i])
	}
	return rows, nil
}

func listPasses(w io.Writer) {
	for _, row := range passTable {
		fmt.Fprintf(w, "%-12s %s\n", row.name, row.summary)
	}
}

func buildDeadbb(s setup) (pass.Pass, error) { return deadbb.New(!s.request.HasHints), nil }
