package vplan

import (
	"slices"

	"llopt/internal/vectorizer/lookup"
)

// A TableCheck verifies the models of some tables before the loops of a plan.
type TableCheck struct {
	*lookup.Scan
	// Plan runs the scan. It has no checks, and needs no more iterations than the plan that it serves.
	Plan *Plan
	// Estimates, unless it is nil, holds a superset of the indices of each table. If those lie in pages
	// that the program reads, they are verified with speculative loads, and the scan does not run.
	Estimates []lookup.Interval
}

// ReadsPastTables reports whether a verification may read to the end of a page.
func (p *Plan) ReadsPastTables() bool {
	return slices.ContainsFunc(p.TableChecks, func(c TableCheck) bool { return c.Estimates != nil })
}
