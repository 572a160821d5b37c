package pass

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"llopt/internal/analysis/cfg"
	"llopt/internal/analysis/verify"
	"llopt/internal/llfile"
	"llopt/internal/remark"
	"llopt/internal/target"
)

// ownName stands in remarks for the pipeline itself.
const ownName = "llopt"

// job takes one function through the pipeline.
type job struct {
	*run
	f         Func
	changedBy string // the last pass that ran on a changed function

	nextStep int

	// A copy of a function is not checked again as input, and skips the pass that made it.
	skippedStep string
	copyOwner   *Func       // the function that this one is a copy of
	finishCopy  func(*Func) // nil unless f is a copy

	hasFailed bool
	err       error
}

func (j *job) process() {
	f := &j.f
	restore := f.Checkpoint() // before parsing, so it costs nothing
	defer func() {
		if cause := recover(); cause != nil {
			restore()
			j.hasFailed = true
			j.handlePanic(cause)
		}
		f.IR, f.CFG = nil, nil
	}()

	f.pass = ownName
	if !j.VerifyAll || j.parseBody() {
		j.runSteps()
	}
	if j.err == nil && j.finishCopy != nil && j.parseBody() {
		j.finishCopy(f)
	}
	if j.err == nil && f.IsChanged() {
		j.finishChanged()
	}
	if f.CFG != nil {
		j.runTimed(printing, func() { f.PrintAndFree(f.CFG.Dominates) })
	}
}

// parseBody parses the function, and reports whether passes can have it.
func (j *job) parseBody() bool {
	f := &j.f
	if f.IR != nil {
		return true
	}
	var err error
	j.runTimed(parsing, func() { f.IR, err = f.Body() })
	if cause, ok := errors.AsType[*llfile.Error](err); ok && errors.Is(err, llfile.ErrUnsupported) {
		j.reportSkipped("Unsupported", cause.Message)
		return false
	}
	if j.err = err; err == nil && j.VerifyAll && j.copyOwner == nil {
		j.runTimed(verifying, func() { j.err = j.locateInputError(verify.Func(f.Func, f.IR)) })
	}
	if unknown, ok := errors.AsType[*llfile.Error](f.CheckWords()); ok && j.KnownWords {
		j.err = unknown
	} else if ok {
		message := unknown.Message + "; taking it for an instruction that may do anything"
		f.Remark(remark.Remark{Kind: remark.Warning, Pass: ownName, Name: "UnknownInstruction", Message: message}, nil,
			llfile.Location{File: unknown.File, Line: unknown.Line})
	}
	f.CFG, f.Target = cfg.New(f.Func, f.IR), target.For(f.Func, j.Override)
	return j.err == nil
}

func (j *job) runSteps() {
	f := &j.f
	for j.nextStep < len(j.Steps) && j.err == nil {
		i, step := j.nextStep, j.Steps[j.nextStep]
		if j.nextStep++; step.Name == j.skippedStep {
			continue
		}
		f.pass = step.Name
		functionPass, isCandidate := step.Pass.(FunctionPass)
		j.runTimed(firstStep+i, func() { isCandidate = isCandidate && functionPass.IsCandidate(f.Func) })
		if !isCandidate {
			continue
		}
		if j.skipOptnone && f.HasAttr("optnone") {
			j.reportSkipped("OptNone", "it has the optnone attribute")
			return
		}
		if !j.parseBody() {
			return
		}
		j.runTimed(firstStep+i, func() { f.Walk(functionPass.NewVisitor(f)) })
		if !f.IsChanged() {
			continue
		}
		f.CFG.Invalidate()
		if j.changedBy = step.Name; j.VerifyEach {
			j.verifyOutput()
		}
		if slices.Contains(j.PrintAfter, step.Name) {
			f.Dump("IR Dump After "+step.Name, f.String())
		}
	}
}

func (j *job) finishChanged() {
	j.f.pass = j.changedBy
	removeOptnone(&j.f)
	if !j.VerifyEach {
		j.verifyOutput()
	}
}

func (j *job) verifyOutput() {
	j.runTimed(verifying, func() {
		if err := verify.Func(j.f.Func, j.f.IR); err != nil {
			panic(fmt.Errorf("invalid IR: %w", err))
		}
	})
}

// reportSkipped says why no pass gets the function.
func (j *job) reportSkipped(name, reason string) {
	f := &j.f
	if f.CollectsRemarks() {
		r := remark.Remark{Kind: remark.Missed, Pass: ownName, Name: name, Message: "function left as it is: " + reason, Loop: f.HasLoop()}
		f.Remark(r, nil, f.DefinitionLocation())
	}
}

// locateInputError gives the first of the verifier's findings its position in the input file.
func (j *job) locateInputError(findings error) error {
	first, ok := errors.AsType[*verify.Error](findings)
	if !ok {
		return findings
	}
	return &llfile.Error{File: j.f.Module.Name, Line: first.Line, Message: first.Error()}
}

// handlePanic deals with a panic, after the function has been restored. Passes may assume valid input, so
// it is their fault only if the input is valid.
func (j *job) handlePanic(cause any) {
	f := &j.f
	stack := debug.Stack()
	if j.err = j.checkOriginal(); j.err != nil {
		return
	}
	if j.Strict {
		j.err = fmt.Errorf("internal failure in %s on @%s (%s:%d): %v\n%s", f.pass, f.Name, f.Module.Name, f.Line(nil), cause, stack)
		return
	}
	f.remarks = nil // they describe changes that are now undone
	message := fmt.Sprintf("internal failure, so @%s is left as it was: %v", f.Name, cause)
	f.Remark(remark.Remark{Kind: remark.Warning, Name: "InternalFailure", Message: message}, nil, f.DefinitionLocation())
}

func (j *job) checkOriginal() (err error) {
	defer func() { _ = recover() }() // the failure was in reading or verifying; the caller reports it
	original, err := j.f.Original()
	if err != nil {
		return err
	}
	return j.locateInputError(verify.Func(j.f.Func, original))
}
