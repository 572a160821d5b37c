package driver

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"llopt/internal/remark"
	"llopt/internal/target"
)

// A compilation is one front-end job with llopt's passes inside it.
type compilation struct {
	*build
	job      job
	original observedRun // clang's own run of job
	// The run that will write the output, with the job and the module that it started from.
	// Until a pass changes the module, that is original.
	current    observedRun
	currentJob job
	currentIR  []byte
	// originalResult is set once original has run to its end.
	originalResult *processResult
	remarks        []remark.Remark
}

// A sourceError is a failure of clang's own run, whose messages are already in the build's log.
type sourceError struct {
	error
	Code int
}

// compile does the work of the job j, of which original is a run.
func (b *build) compile(ctx context.Context, j job, original observedRun) error {
	c := &compilation{build: b, job: b.withRemarkFlags(j), original: original, current: original}
	defer func() { c.current.cancel() }()
	if err := c.runHintPasses(ctx); err != nil {
		return err
	}
	if err := c.runVectorPasses(ctx); err != nil {
		return err
	}
	if err := c.finish(ctx); err != nil {
		return err
	}
	return b.report(j, c.remarks)
}

// hintName is part of the name of every function that the expect pass looks for.
const hintName = "__builtin_expect_"

func (c *compilation) runHintPasses(ctx context.Context) error {
	ir, err := c.current.getIR(BeforeInlining)
	hasHints := bytes.Contains(ir, []byte(hintName))
	// A profile knows better than a hint, and would not match changed code.
	if err != nil || !hasHints && !bytes.Contains(ir, []byte("alwaysinline")) || c.job.findFlag(profileFlags) != "" || c.job.losesContraction(ir) {
		return err
	}
	ir, err = c.optimize(ctx, Request{Point: BeforeInlining, HasHints: hasHints, IR: ir})
	if err != nil || ir == nil {
		return err
	}
	if err := c.restartFrom(ctx, c.job.readingIR(), ir); err != nil {
		return err
	}
	c.current = c.observe(ctx, c.currentJob, ir)
	return nil
}

func (c *compilation) runVectorPasses(ctx context.Context) error {
	if reason := c.getVectorSkipReason(ctx); reason != "" {
		c.remarks = append(c.remarks, newSkipRemark(c.job.input(), reason))
		return nil
	}
	ir, err := c.current.getIR(BeforeVectorizer)
	switch {
	case err != nil:
		return err
	case ir == nil:
		c.remarks = append(c.remarks, newSkipRemark(c.job.input(), "clang did not run its optimizer"))
		return nil
	case c.job.losesContraction(ir):
		c.remarks = append(c.remarks, newSkipRemark(c.job.input(), "clang ignores -ffp-contract=fast when it compiles IR, and a pragma has turned contraction off"))
		return nil
	}
	// A vector library has other algorithms for other vector widths.
	restrictsTarget := c.job.findFlag("-mcmodel=kernel", "-ffreestanding", "-fveclib") != ""
	changed, err := c.optimize(ctx, Request{Point: BeforeVectorizer, LLVMVectorizerFollows: c.job.llvmVectorizes(), RestrictsTarget: restrictsTarget, HasVectorLibrary: c.job.findFlag("-fveclib") != "", IR: ir})
	if err != nil {
		return err
	}
	resumed := c.job.readingIR().without(profileFlags).with(getResumeFlags(c.version)...)
	if changed != nil {
		if err := c.restartFrom(ctx, resumed, changed); err != nil {
			return err
		}
		c.current, ir = &stagedRun{ctx: ctx, job: c.currentJob, stdin: changed}, changed
	}
	if !c.NeedsRemarks || !c.job.llvmVectorizes() {
		return nil
	}
	return addLLVMOutcomes(ctx, c.remarks, ir, func(flags []string) []string {
		return resumed.without("-flto").emitting("-emit-llvm-bc").with(flags...)
	})
}

// getVectorSkipReason says why the job gets no vector passes; "" if it gets them.
func (c *compilation) getVectorSkipReason(ctx context.Context) string {
	if triple := c.job.getValue("-triple"); target.ArchOf(triple) == target.Unknown {
		return "llopt has no vector code for " + triple
	}
	if c.job.llvmVectorizes() {
		return ""
	}
	// At -O1 the job is the same with and without -fno-vectorize. It shows only when it overrides -fvectorize.
	if c.job.getLevel() == "-O1" {
		if l, _ := c.listJobs(ctx, "-fvectorize"); slices.ContainsFunc(l.jobs, job.llvmVectorizes) {
			return ""
		}
	}
	return "-Oz or -fno-vectorize turns vectorization off"
}

// optimize returns the module after the passes, or nil if they have not changed it.
func (c *compilation) optimize(ctx context.Context, request Request) ([]byte, error) {
	request.Name, request.LLVMVersion = c.job.input(), c.version
	result, err := c.runPasses(ctx, request)
	c.remarks = append(c.remarks, result.Remarks...)
	return result.IR, err
}

// restartFrom ends the current run, since the job j will go on from a changed module.
func (c *compilation) restartFrom(ctx context.Context, j job, ir []byte) error {
	isOriginal := c.currentIR == nil
	c.currentJob, c.currentIR = j, ir
	hasDependencyFile := c.job.getValue("-dependency-file") != ""
	// Clang completes its messages and reports only at its end.
	if isOriginal && (c.original.hasMessages() || c.job.hasReports() || hasDependencyFile && c.original.isNearlyDone()) {
		c.originalResult = new(c.original.finish())
		return c.acceptMessages(*c.originalResult)
	}
	if c.current.cancel(); !isOriginal || !hasDependencyFile {
		return nil
	}
	// The same holds for the dependency file, which the preprocessor alone can write.
	action := "-Eonly"
	if c.job.findFlag("-fmodule", "-include-pch") != "" {
		action = "-fsyntax-only"
	}
	_, err := capture(ctx, c.job.emitting(action), c.stdin)
	return err
}

// finish writes the job's output.
func (c *compilation) finish(ctx context.Context) error {
	result := c.current.finish()
	if c.currentIR == nil {
		return c.accept(result)
	}
	if c.originalResult == nil && result.err == nil && len(result.stderr) > 0 {
		// Without the source, a warning lacks its line and ignores #pragma diagnostic.
		// So clang gives its own, and then the output is written again.
		if err := c.acceptMessages(runFilter(ctx, c.job, c.stdin)); err != nil {
			return err
		}
		result = runFilter(ctx, c.currentJob, c.currentIR)
	}
	c.stdout.Write(result.stdout)
	return result.getError("clang, on llopt's output")
}

// accept takes the result of clang's own run for the build's.
func (b *build) accept(result processResult) error {
	b.stdout.Write(result.stdout)
	return b.acceptMessages(result)
}

func (b *build) acceptMessages(result processResult) error {
	b.stderr.Write(result.stderr)
	if exit, ok := errors.AsType[ExitError](toExitError(result.err)); ok {
		return sourceError{result.getError("clang"), exit.Code}
	}
	return result.getError("clang")
}

func (b *build) reportSkippedJob(j job) error {
	if !j.generatesCode() || j.getSkipReason() == "" {
		return nil
	}
	return b.report(j, []remark.Remark{newSkipRemark(j.input(), j.getSkipReason())})
}

func (b *build) report(j job, remarks []remark.Remark) error {
	// An output that is not kept goes by the name of its source.
	name := j.getValue("-o")
	if name == "-" || name == os.DevNull || strings.HasPrefix(name, b.directory) {
		name = j.input()
	}
	omitsSource := slices.Contains(j, "-fno-caret-diagnostics")
	for i := range remarks {
		remarks[i].OmitsSource = omitsSource
	}
	if err := b.Report(name, remarks, &b.stderr); err != nil {
		b.stderr.WriteString("llopt: error: " + err.Error() + "\n")
		return b.failJob(j)
	}
	return nil
}

// failJob removes the stale output of a failed job, as clang's driver does.
func (*build) failJob(j job) error {
	output := j.getValue("-o")
	if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() && output != "-" {
		_ = os.Remove(output) // The build fails either way.
	}
	return ExitError{1}
}
