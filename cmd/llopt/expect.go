package main

import (
	"fmt"
	"math"

	"github.com/urfave/cli/v2"

	"llopt/pass"
	"llopt/pass/expect"
)

func expectFlags() []cli.Flag {
	return []cli.Flag{
		&cli.Uint64Flag{Name: "likely-weight", Value: expect.DefaultLikelyWeight, Usage: "give the expected side of a hint the weight `N`"},
		&cli.Uint64Flag{Name: "unlikely-weight", Value: expect.DefaultUnlikelyWeight, Usage: "give the other side the weight `N`"},
	}
}

func buildExpect(s setup) (pass.Pass, error) {
	likely, unlikely := s.Uint64("likely-weight"), s.Uint64("unlikely-weight")
	if likely <= unlikely || likely > math.MaxUint32 {
		return nil, fmt.Errorf("-likely-weight=%d must be above -unlikely-weight=%d, and fit in 32 bits", likely, unlikely)
	}
	return expect.New(uint32(likely), uint32(unlikely)), nil
}
