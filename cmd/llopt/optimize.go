package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"llopt/internal/driver"
	"llopt/internal/llfile"
	"llopt/internal/target"
	"llopt/pass"
)

// alwaysVerifiedSize is the size up to which every function is checked, even without -verify. That
// covers whatever was written or edited by hand, at a cost of a few milliseconds.
const alwaysVerifiedSize = 256 << 10

// newRequest describes a module outside a build, which gets every pass.
func newRequest(name string, src []byte) driver.Request {
	return driver.Request{Name: name, IR: src, Point: driver.BeforeInlining | driver.BeforeVectorizer, HasHints: true}
}

func (o *options) newPipeline(request driver.Request) (*pass.Pipeline, error) {
	p := &pass.Pipeline{
		Override:   o.override,
		Remarks:    o.reporter != nil && o.reporter.needsRemarks(),
		VerifyAll:  o.flags.Bool("verify"),
		KnownWords: o.flags.Bool("verify"),
		VerifyEach: o.flags.Bool("verify-each"),
		PrintAfter: o.printAfter,
		Bisector:   o.bisector,
		Strict:     o.strict,
	}
	for _, row := range o.passes {
		if row.point&request.Point == 0 {
			continue
		}
		built, err := row.build(setup{o.flags, o.passesNamed, request, o.passes})
		if err != nil {
			return nil, err
		}
		p.Steps = append(p.Steps, pass.Step{Name: row.name, Pass: built})
	}
	return p, nil
}

// optimize runs the passes on IR in memory. The module's WriteTo gives the output.
func (o *options) optimize(request driver.Request, inBuild bool) (*llfile.Module, *pass.Result, error) {
	p, err := o.newPipeline(request)
	if err != nil {
		return nil, nil, err
	}
	// In a build the module is a compiler's, and never at -O0, so optnone is always a request.
	p.VerifyAll, p.HonorOptnone = p.VerifyAll || !inBuild && len(request.IR) <= alwaysVerifiedSize, inBuild
	defer deferCollections(len(request.IR))()

	start := time.Now()
	m, err := llfile.Read(request.Name, request.IR, llfile.Options{Version: cmp.Or(o.flags.Int("llvm-version"), request.LLVMVersion)})
	if err != nil {
		return nil, nil, err
	}
	splitting := pass.Timing{Phase: "split", Time: time.Since(start)}
	if err := target.Apply(m, o.override); err != nil {
		return nil, nil, usageError{err}
	}
	result, err := p.Run(m)
	if err != nil {
		return nil, nil, err
	}
	result.Times = slices.Insert(result.Times, 0, splitting)
	return m, result, nil
}

// optimizeFile goes from the input file to the output file, which it touches only if all else went well.
func (o *options) optimizeFile(stdin io.Reader, stdout, stderr io.Writer) error {
	start := time.Now()
	name, src, err := readInput(o.input, stdin)
	if err != nil {
		return err
	}
	m, result, err := o.optimize(newRequest(name, src), false)
	if err != nil {
		return err
	}
	fmt.Fprint(stderr, result.Dump)
	if err := o.reporter.report(result.Remarks, stderr); err != nil {
		return err
	}
	writing := time.Now()
	if err := writeOutput(o.output, m, stdout); err != nil {
		return err
	}
	if o.flags.Bool("time-passes") {
		printTimes(stderr, append(result.Times, pass.Timing{Phase: "write", Time: time.Since(writing)}), time.Since(start))
	}
	return nil
}

func printTimes(w io.Writer, times []pass.Timing, wall time.Duration) {
	fmt.Fprintln(w, "Time in each phase, summed over all cores:")
	for _, t := range append(times, pass.Timing{Phase: "wall clock", Time: wall}) {
		fmt.Fprintf(w, "%10.2f ms  %s\n", t.Time.Seconds()*1000, t.Phase)
	}
}
