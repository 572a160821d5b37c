package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/urfave/cli/v2"

	"llopt/internal/remark"
)

func reportFlags() []cli.Flag {
	return []cli.Flag{
		newBoolFlag("remarks", "say what happened to each loop and hint"),
		&cli.StringFlag{Name: "remarks-output", Usage: "write the remarks to `FILE`, as LLVM's YAML; in a build, to that directory"},
		newBoolFlag("stats", "count what was done and what was not"),
		&cli.StringFlag{Name: "require-vectorized", Usage: "fail if a loop stays scalar in a function whose name matches `REGEX`; blocks do not count"},
	}
}

// reporter shows remarks in the ways that the flags ask for.
type reporter struct {
	all, stats bool
	yaml       string
	required   *regexp.Regexp // nil without -require-vectorized
}

func newReporter(c *cli.Context) (r *reporter, err error) {
	r = &reporter{all: c.Bool("remarks"), stats: c.Bool("stats"), yaml: c.String("remarks-output")}
	if c.IsSet("require-vectorized") {
		if r.required, err = regexp.Compile(c.String("require-vectorized")); err != nil {
			return nil, fmt.Errorf("-require-vectorized: %w", err)
		}
	}
	return r, nil
}

func (r *reporter) needsRemarks() bool { return r.all || r.stats || r.yaml != "" || r.required != nil }

// report shows the remarks of the only module of a run.
func (r *reporter) report(remarks []remark.Remark, stderr io.Writer) error {
	remarks = dropFallbacks(remarks)
	if r.required != nil && !slices.ContainsFunc(remarks, r.isRequired) {
		// A renamed or inlined function would otherwise pass for ever.
		message := fmt.Sprintf("-require-vectorized: no function with a loop matches %q", r.required)
		remarks = append(slices.Clip(remarks), remark.Remark{Kind: remark.Warning, Message: message})
	}
	return r.show(remarks, "", r.yaml, stderr)
}

// reportInBuild shows the remarks of one of a build's many outputs.
func (r *reporter) reportInBuild(output string, remarks []remark.Remark, stderr io.Writer) error {
	name := filepath.Base(output)
	if r.yaml != "" {
		path, err := filepath.Abs(output)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(r.yaml, 0o777); err != nil {
			return fmt.Errorf("-remarks-output names a directory in a build: %w", err)
		}
		// The hash keeps apart outputs of the same name in different directories.
		if err := writeYAMLFile(filepath.Join(r.yaml, fmt.Sprintf("%s-%.4x.opt.yaml", name, sha256.Sum256([]byte(path)))), remarks); err != nil {
			return err
		}
	}
	if remarks = dropFallbacks(remarks); !r.all {
		// Configure scripts take any message from a compiler for a failure.
		remarks = slices.DeleteFunc(remarks, func(r remark.Remark) bool { return r.Kind == remark.Advice })
	}
	return r.show(remarks, name+": ", "", stderr)
}

// dropFallbacks keeps the remarks on the best version of each function.
func dropFallbacks(remarks []remark.Remark) []remark.Remark {
	return slices.DeleteFunc(remarks, func(r remark.Remark) bool { return r.IsFallback })
}

func writeYAMLFile(yamlPath string, remarks []remark.Remark) error {
	var yaml bytes.Buffer
	if err := remark.WriteYAML(&yaml, remarks); err != nil {
		return err
	}
	return writeOutput(yamlPath, &yaml, os.Stdout)
}

func (r *reporter) show(remarks []remark.Remark, statsPrefix, yamlPath string, stderr io.Writer) error {
	if !r.all && r.needsRemarks() { // a file that was skipped explains why it has no counts and passes -require-vectorized
		skipped := slices.DeleteFunc(slices.Clone(remarks), func(about remark.Remark) bool { return about.Kind != remark.Skipped })
		if err := remark.WriteText(stderr, skipped, true); err != nil {
			return err
		}
	}
	if err := remark.WriteText(stderr, remarks, r.all); err != nil {
		return err
	}
	if r.stats {
		fmt.Fprint(stderr, statsPrefix, remark.Summarize(remarks))
	}
	if yamlPath != "" {
		if err := writeYAMLFile(yamlPath, remarks); err != nil {
			return err
		}
	}
	return r.checkRequired(remarks, stderr)
}

func (r *reporter) isRequired(about remark.Remark) bool {
	return r.required != nil && about.Loop && r.required.MatchString(about.Function)
}

// checkRequired fails if a required loop stayed scalar, and makes sure that the user sees why.
func (r *reporter) checkRequired(remarks []remark.Remark, stderr io.Writer) error {
	scalar := slices.DeleteFunc(remark.ScalarLoops(remarks), func(loop remark.Remark) bool { return !r.isRequired(loop) })
	if len(scalar) == 0 {
		return nil
	}
	if !r.all {
		if err := remark.WriteText(stderr, scalar, true); err != nil {
			return err
		}
	}
	if len(scalar) == 1 {
		return fmt.Errorf("-require-vectorized: a loop in %s stayed scalar", scalar[0].Function)
	}
	return fmt.Errorf("-require-vectorized: %d loops stayed scalar, the first in %s", len(scalar), scalar[0].Function)
}
