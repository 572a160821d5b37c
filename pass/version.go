package pass

import (
	"slices"

	"llopt/internal/llfile"
	"llopt/internal/remark"
)

// RunLaterPasses runs the passes that follow the current one on f, which the pipeline then does not.
// It returns what undoes them, after which they may be run again.
func (f *Func) RunLaterPasses() (undo func()) {
	j, current, remarkCount, restore := f.job, f.pass, len(f.remarks), f.Checkpoint()
	j.nextStep = 1 + slices.IndexFunc(j.Steps, func(step Step) bool { return step.Name == current })
	j.skippedStep = current // a pipeline may name it again
	j.runSteps()
	f.pass = current
	return func() {
		restore()
		f.CFG.Invalidate()
		f.remarks, f.Outcomes = f.remarks[:remarkCount], nil
	}
}

// RunOnCopy runs every pass but the current one on a copy of f from NewCopy. It returns nil if one of them fails.
// finish then sees the copy's body, which is freed before RunOnCopy returns.
func (f *Func) RunOnCopy(copied *llfile.Func, finish func(*Func)) *Func {
	j := &job{run: f.job.run, skippedStep: f.pass, copyOwner: f, finishCopy: finish}
	j.f = Func{Func: copied, pipeline: f.pipeline, job: j, FixesFloatOrder: f.FixesFloatOrder}
	j.process()
	if j.hasFailed {
		f.remarks, f.job.err = append(f.remarks, j.f.remarks...), j.err
		return nil
	}
	return &j.f
}

// A Version is a function or one of its copies, with the suffix of its symbol.
type Version struct {
	*Func
	Suffix string
}

// AdoptReports gives f the remarks of its versions, of which the first is the best, and adds the dump of that one.
func (f *Func) AdoptReports(versions []Version) {
	var remarks []remark.Remark
	for i, version := range versions {
		for _, r := range version.remarks {
			r.Version, r.IsFallback = version.Suffix, i > 0
			remarks = append(remarks, r)
		}
	}
	f.remarks, f.dump = remarks, append(f.dump, versions[0].dump...)
}
