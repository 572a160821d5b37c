package main

import (
	"fmt"
	"regexp"

	"github.com/urfave/cli/v2"

	"llopt/internal/vectorizer"
	"llopt/internal/vectorizer/legality"
	"llopt/internal/vectorizer/vplan"
	"llopt/pass"
	"llopt/pass/predicate"
	"llopt/pass/vectorize"
)

func vectorizeFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "vector-width", Usage: "use vectors of `N` lanes, and pack blocks, whatever the cost", DefaultText: "by target"},
		&cli.StringFlag{Name: "speculative-loads", Usage: "let loads read past what the source reads `WHEN`: auto, page or off", Value: "auto"},
		&cli.BoolFlag{Name: "reassociate", Usage: "let float arithmetic be reassociated in every function"},
		&cli.StringFlag{Name: "reassociate-in", Usage: "let float arithmetic be reassociated in functions whose name matches `REGEX`"},
		&cli.BoolFlag{Name: "approx-func", Usage: "let exp, log, sin and other math functions be approximated, within 2 ULP, in every function"},
		newBoolFlag("print-vplan", "print the plan of each vectorized loop and block to standard error"),
	}
}

func listPredicateFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "predicate", Usage: "use masked loads and stores `WHEN`: auto, on or off", DefaultText: "auto; on if -passes names predicate"},
	}
}

var maskings = map[string]vplan.Masking{"auto": vplan.MaskAuto, "on": vplan.MaskOn, "off": vplan.MaskOff}

var speculations = map[string]legality.Speculation{"auto": legality.SpeculateAuto, "page": legality.SpeculatePage, "off": legality.SpeculateOff}

// getVectorizerOptions are the same for both passes, so that one plan can do the work of both.
func getVectorizerOptions(s setup) (vectorizer.Options, error) {
	opts := vectorizer.Options{
		ForcedVF: s.Int("vector-width"), Reassociate: s.Bool("reassociate"), PrintPlans: s.Bool("print-vplan"),
		ApproximateFunctions: s.Bool("approx-func"), HasVectorLibrary: s.request.HasVectorLibrary, LLVMVectorizerFollows: s.request.LLVMVectorizerFollows,
	}
	if w := opts.ForcedVF; s.IsSet("vector-width") && (w < 2 || w > vectorizer.MaxVF || w&(w-1) != 0) {
		return opts, fmt.Errorf("-vector-width=%d must be a power of two from 2 to %d", w, vectorizer.MaxVF)
	}
	if s.IsSet("reassociate-in") {
		var err error
		if opts.ReassociateIn, err = regexp.Compile(s.String("reassociate-in")); err != nil {
			return opts, fmt.Errorf("-reassociate-in: %w", err)
		}
	}
	var known bool
	if opts.Speculation, known = speculations[s.String("speculative-loads")]; !known {
		return opts, fmt.Errorf("-speculative-loads=%s must be auto, page or off", s.String("speculative-loads"))
	}
	masking, known := maskings[s.String("predicate")]
	switch {
	case s.IsSet("predicate") && !known:
		return opts, fmt.Errorf("-predicate=%s must be auto, on or off", s.String("predicate"))
	case known:
		opts.Masking = masking
	case s.named && s.runs("predicate"):
		opts.Masking = vplan.MaskOn
	}
	return opts, nil
}

func buildVectorize(s setup) (pass.Pass, error) {
	opts, err := getVectorizerOptions(s)
	return vectorize.New(opts), err
}

func buildPredicate(s setup) (pass.Pass, error) {
	opts, err := getVectorizerOptions(s)
	return predicate.New(opts, s.runs("vectorize")), err
}
